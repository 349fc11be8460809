package world

import "fmt"

// Speed is how fast a construct runs. Each step between Paused and TopSpeed is a factor of four on the
// server's logic rate, which is the zero Speed. Its values are stored in world files.
type Speed int8

// The ends of the range.
const (
	Paused Speed = -3
	// TopSpeed is as many ticks as the construct's share of the server's time allows.
	TopSpeed Speed = 6
)

// Check returns an error that states the range if s is outside it.
func (s Speed) Check() error {
	if s < Paused || s > TopSpeed {
		return fmt.Errorf("a speed must be from %d (%v) to %d (%v)", Paused, Paused, TopSpeed, TopSpeed)
	}
	return nil
}

func (s Speed) String() string {
	switch {
	case s <= Paused:
		return "paused"
	case s >= TopSpeed:
		return "top speed"
	case s < 0:
		return fmt.Sprintf("1/%d speed", 1<<(-2*s))
	case s > 0:
		return fmt.Sprintf("%d× speed", 1<<(2*s))
	default:
		return "normal speed"
	}
}

// SpeedChange gives the construct that holds a part a speed, and then runs Steps ticks of it at once.
type SpeedChange struct {
	Pos   Pos   `json:"Pos"`
	Speed Speed `json:"Speed"`
	Steps uint8 `json:"Steps"`
}
