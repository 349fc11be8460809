package chip

import "fmt"

const (
	// maxChainOperations bounds the length of a chain of registers times the operations of its macro, since each link
	// takes a round of the whole macro and a step cannot be interrupted.
	maxChainOperations = 1 << 25
	// alwaysAllowedChainLength is as many rounds as any design may take to settle.
	alwaysAllowedChainLength = 256
)

// CheckTickTime returns an error if one tick of the chip could take so long that it would hold up a server.
func (p *Program) CheckTickTime() error { return p.checkTickTime() }

func checkChainLengths(def *Def) error {
	isChecked := map[*Macro]bool{}
	for _, instance := range def.Macros {
		if isChecked[instance.Macro] {
			continue
		}
		isChecked[instance.Macro] = true
		design := instance.Macro.Design
		limit := max(maxChainOperations/len(design.Nodes), alwaysAllowedChainLength)
		if length := design.MeasureChainLength(); length > limit {
			return fmt.Errorf("the chip %s has %d latches or ripple stages in a row, and a server takes at most %d in a "+
				"design of its size: split it into several chips, or run it with gatecraft check", def.Name, length, limit)
		}
	}
	return nil
}
