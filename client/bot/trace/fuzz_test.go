package trace_test

import (
	"bytes"
	"slices"
	"testing"

	"gatecraft/client/bot/trace"
)

func FuzzParse(f *testing.F) {
	f.Add(text)
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := trace.Parse("t", []byte(text))
		if err != nil {
			return
		}
		var out bytes.Buffer
		w := trace.NewWriter(&out)
		for bot := range parsed.Bots() {
			for _, e := range parsed.Events(bot) {
				w.Write(bot, e)
			}
		}
		if err := w.Flush(); err != nil {
			t.Fatal(err)
		}
		reparsed, err := trace.Parse("t", out.Bytes())
		if err != nil || reparsed.Bots() != parsed.Bots() {
			t.Fatalf("it was written as %s(%v)", &out, err)
		}
		for bot := range parsed.Bots() {
			if !slices.Equal(reparsed.Events(bot), parsed.Events(bot)) {
				t.Errorf("%+v came back as %+v", parsed.Events(bot), reparsed.Events(bot))
			}
		}
	})
}
