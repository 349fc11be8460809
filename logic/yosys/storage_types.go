package yosys

import (
	"fmt"
	"slices"
	"strings"
)

// storageFamily is a word-level flip-flop or latch, and the gates of one bit that Yosys maps it to.
type storageFamily struct {
	typeName, gatePrefix string
	// controls names the control inputs, in the order of their polarities in the name of a gate.
	controls string
}

var storageFamilies = []storageFamily{
	{"$sr", "SR", "SET CLR"},
	{"$dff", "DFF", "CLK"},
	{"$dffe", "DFFE", "CLK EN"},
	{"$adff", "DFF", "CLK ARST"},
	{"$adffe", "DFFE", "CLK ARST EN"},
	{"$aldff", "ALDFF", "CLK ALOAD"},
	{"$aldffe", "ALDFFE", "CLK ALOAD EN"},
	{"$dffsr", "DFFSR", "CLK SET CLR"},
	{"$dffsre", "DFFSRE", "CLK SET CLR EN"},
	{"$sdff", "SDFF", "CLK SRST"},
	{"$sdffe", "SDFFE", "CLK SRST EN"},
	{"$sdffce", "SDFFCE", "CLK SRST EN"},
	{"$dlatch", "DLATCH", "EN"},
	{"$adlatch", "DLATCH", "EN ARST"},
	{"$dlatchsr", "DLATCHSR", "EN SET CLR"},
}

// gatePortNames has the names that gates give to the control inputs.
var gatePortNames = map[string]string{
	"CLK": "C", "EN": "E", "ARST": "R", "SRST": "R", "ALOAD": "L", "SET": "S", "CLR": "R",
}

func listStorageTypes() map[string]*cellType {
	types := map[string]*cellType{
		edgeRegisterType: newCellType(roleStorage, "CLK D", "Q").withValidation(checkEdgeRegisterWidths),
	}
	for _, family := range storageFamilies {
		inputs := family.controls
		if family.typeName != "$sr" {
			inputs += " D"
		}
		if strings.Contains(inputs, "ALOAD") {
			inputs += " AD"
		}
		wordType := newCellType(roleStorage, inputs, "Q").withValidation(checkStorageWidths)
		wordType.hasEnableOverReset = family.typeName == "$sdffce"
		types[family.typeName] = wordType

		gateType := *wordType
		gateType.connectionNames = slices.Clone(wordType.connectionNames)
		var parameterNames []string
		for index, control := range strings.Fields(family.controls) {
			gateType.connectionNames[index] = gatePortNames[control]
			parameterNames = append(parameterNames, control+"_POLARITY")
			if strings.HasSuffix(control, "RST") {
				parameterNames = append(parameterNames, control+"_VALUE")
			}
		}
		addGateVariants(types, family.gatePrefix, gateType, parameterNames)
	}
	return types
}

// addGateVariants adds a copy of template for each combination of the parameters, which have one bit each.
// The name of a variant has N or P for each polarity, and 0 or 1 for each reset value.
func addGateVariants(types map[string]*cellType, prefix string, template cellType, parameterNames []string) {
	for combination := range 1 << len(parameterNames) {
		variant := template
		var suffix []byte
		for index, name := range parameterNames {
			bit := combination >> index & 1
			variant.fixedParameters = append(variant.fixedParameters, member[constant]{name, constant("01"[bit : bit+1])})
			letters := "NP"
			if strings.HasSuffix(name, "_VALUE") {
				letters = "01"
			}
			suffix = append(suffix, letters[bit])
		}
		types[fmt.Sprintf("$_%s_%s_", prefix, suffix)] = &variant
	}
}

func checkStorageWidths(c *cell) error {
	for _, portName := range c.inputs {
		expectedWidth := 1
		if slices.Contains([]string{"D", "AD", "SET", "CLR"}, portName) {
			expectedWidth = len(c.getOutput())
		}
		if err := checkWidth(c, portName, expectedWidth); err != nil {
			return err
		}
	}
	return nil
}
