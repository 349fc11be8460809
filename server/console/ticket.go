package console

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// TicketLifetime is how long a ticket may wait to be used.
const TicketLifetime = 2 * time.Minute

// LoginEndpoint is what a server leaves in its world's directory, so that whoever can read the teacher's key there can
// open the console. The secret lasts for one run, so nothing of worth reaches a program that has taken over the port.
type LoginEndpoint struct {
	URL    string `json:"URL"`
	Secret string `json:"Secret"`
}

// CreateTicketURL returns an address that signs one browser in, once.
func (e LoginEndpoint) CreateTicketURL(now time.Time) string {
	claim := fmt.Sprint(now.Unix(), ".", rand.Text())
	return e.URL + "enter?ticket=" + claim + "-" + signClaim(e.Secret, claim)
}

func signClaim(secret, claim string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(claim))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

// redeemTicket reports whether ticket is authentic, unexpired and unused, and marks it as used.
func (c *console) redeemTicket(ticket string) bool {
	claim, signature, _ := strings.Cut(ticket, "-")
	seconds, _, _ := strings.Cut(claim, ".")
	issuedAt, _ := strconv.ParseInt(seconds, 10, 64)
	age := time.Since(time.Unix(issuedAt, 0))
	return hmac.Equal([]byte(signature), []byte(signClaim(c.config.Secret, claim))) && age >= 0 && age < TicketLifetime &&
		c.redeemedTickets.addIfAbsent(claim, struct{}{})
}
