package table_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gatecraft/logic/table"
)

const plain = "A,N,Q\n1,10,1\n,0x3,x\n0,,0\n"

func TestParseAcceptsSpreadsheetVariants(t *testing.T) {
	tabs := strings.ReplaceAll(plain, ",", "\t")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(tabs)
	if err != nil {
		t.Fatal(err)
	}
	const expected = "A=1 N[0]=0 N[1]=1 N[2]=0 N[3]=1 settle read; N[0]=1 N[1]=1 N[2]=0 N[3]=0 settle; A=0 settle read"
	for name, text := range map[string]string{
		"plain":              plain,
		"semicolons":         "Lab 1, part 2, by Ada, Bo\nsep=;\n" + strings.ReplaceAll(plain, ",", ";"),
		"tabs":               tabs,
		"UTF-16":             utf16,
		"byte-order mark":    "\ufeff" + plain,
		"CR LF":              strings.ReplaceAll(plain, "\n", "\r\n"),
		"CR":                 strings.ReplaceAll(plain, "\n", "\r"),
		"spaces and quotes":  ` a , "n","Q"` + "\n" + `"1", 10 ,1` + "\n ,0X3,X\n0,\"\",0",
		"empty rows":         ",,\n" + strings.ReplaceAll(plain, "\n", "\n , ,\n\n"),
		"empty columns":      "," + strings.ReplaceAll(plain, "\n", ",,\n,"),
		"titles":             "\"Adder\" tests\n2024\n# 5\" wide\nInputs,,Outputs\n" + plain,
		"title names a pin":  "Q\nPins,A,N,Q\n" + plain,
		"title and a number": "Q\nVersion,2\n" + plain,
		"title in two lines": "\"Lab\n1\",,\n" + plain,
		"zero fractions":     "A;N;Q\n1.0;10,00;1\n;3.0;x\n0;;0.0",
	} {
		t.Run(name, func(t *testing.T) {
			w := newPassThroughDevice(makePins("A N:4", "Q"))
			result := w.check(t, text, table.Settle)
			if actual := strings.Join(w.log, "; "); actual != expected || !result.Passed {
				t.Errorf("got %s\n%s", actual, printResult(t, result))
			}
		})
	}
}

var errorTestPins = makePins("A N:4 ab AB G[0] G[2] 7", "Q")

func TestParseErrorsIncludeLineAndAdvice(t *testing.T) {
	for _, c := range []struct{ text, line, advice string }{
		{"", "1", "empty"},
		{"A,Q\n,\n", "1", "add rows"},
		{"A\n1", "1", "add a column for an output"},
		{"A,Q\n1,x\n0,", "1", "compares nothing"},
		{"Title\nA,Qq\n1,1", "2", `column 2, "Qq", names no pin`},
		{"Title\nfoo;bar\n1;1", "2", `"foo", names no pin`},
		{"Q\nA,Qq\n1,1", "2", `"Qq", names no pin`},
		{"7,8\n1,1", "1", `"8", names no pin`},
		{"1,1\n0,0", "1", "Its outputs: Q"},
		{"A,Q,Q\n1,1,1", "1", "earlier column"},
		{"N,N[1],Q\n1,1,1", "1", "earlier column"},
		{"Ab,Q\n1,1", "1", `"ab" or "AB"`},
		{"G,Q\n1,1", "1", `"G[1]"`},
		{"A,Q\r1,1\r\n2,1", "3", "does not fit in 1 bit"},
		{"N,Q\n16,1", "2", "0 to 15"},
		{"N,Q\n0010,1", "2", "write 0b0010"},
		{"N,Q\n1010,1", "2", "write 0b1010"},
		{"N,Q\n09,1", "2", "write 9"},
		{"N,Q\n0x" + strings.Repeat("f", 1<<20) + ",1", "2", "does not fit"},
		{"N,Q\n-1,1", "2", "not a value"},
		{"N,Q\n0x,1", "2", "not a value"},
		{"N,Q\n0b12,1", "2", "not a value"},
		{"N,Q\n1_0,1", "2", "not a value"},
		{"N,Q\n1.000,1", "2", "write 1 or 1000"},
		{"N,Q\n1.5,1", "2", "not a value"},
		{"N,Q\n1.2E+01,1", "2", "rounded"},
		{"\"Title\nA,Q\n1,1", "1", "quote"},
		{"N,Q\nC,1", "2", "one-bit"},
		{"A,Q\n1,C", "2", "output"},
		{"A,Q\nx,1", "2", "only for outputs"},
		{"A,Q\n1,1,1", "2", "no heading"},
		{"A,Q\nyes,no\n1,1", "2", "write 0 or 1"},
		{"A,Q\n1,A\nA,Q\n1,1", "2", "not a value"},
		{"A,Q\n1,\"1\n1,1", "2", "quote"},
		{"A,Q\"\n1,1", "1", "quote"},
	} {
		_, err := table.Parse("f", []byte(c.text), errorTestPins, table.Settle)
		if err == nil || !strings.HasPrefix(err.Error(), "f:"+c.line+": ") || !strings.Contains(err.Error(), c.advice) {
			t.Errorf("%.40q: got %v, expected line %s and %s", c.text, err, c.line, c.advice)
		}
	}
}

func TestTickPaceRejectsPulses(t *testing.T) {
	_, err := table.Parse("f", []byte("A,Q\nC,1"), errorTestPins, table.Tick)
	if err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), "--ticks") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(plain)
	f.Add("Title\r7;\"N[0]\";q\rC;0b1;0")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := table.Parse("f", []byte(text), errorTestPins, table.Settle); err != nil {
			if !strings.HasPrefix(err.Error(), "f:") {
				t.Errorf("the fault names no file: %v", err)
			}
			return
		}
		w := newPassThroughDevice(errorTestPins)
		w.check(t, text, table.Settle)
		if !strings.Contains(strings.Join(w.log, " "), "read") {
			t.Error("a table that compares nothing was accepted")
		}
	})
}
