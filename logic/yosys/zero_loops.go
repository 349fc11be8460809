package yosys

import (
	"regexp"
)

// Yosys unrolls an initial loop in quadratic time, and no option avoids that. A loop that only fills a memory with
// zeros can be skipped, because a word with no initial value is 0. The patterns accept only the plain form of it.
var (
	// initialPattern matches the start of a module, or that of an initial block up to its first statement.
	initialPattern = regexp.MustCompile(
		`\bmodule\b|\binitial\b\s*(begin\b\s*(?::\s*\w+\s*)?(?:(?:integer|int)\s[\w\s,]+;\s*)*)?`)
	// loopPattern matches a loop that counts up by 1. Its groups are the start, the bound, and the begin of the body.
	loopPattern = regexp.MustCompile(`^\s*for\s*\(\s*(?:integer\s+|int\s+)?\w+\s*=\s*([01])\s*;` +
		`\s*\w+\s*<=?((?:[\w\s'+*()` + "`" + `-]|<<)+);` +
		`\s*(?:\w+\s*=\s*\w+\s*\+\s*1|\w+\s*\+=\s*1|\w+\s*\+\+|\+\+\s*\w+)\s*\)\s*(begin\b)?`)
	// zeroStorePattern matches the assignment of 0 to an element. Its group is the name of the array.
	zeroStorePattern = regexp.MustCompile(`^\s*(\w+)\s*\[\s*\w+(?:\s*[+*-]\s*\w+)*\s*\]\s*<?=\s*` +
		`(?:(?:\d*\s*'[bodhBODH]?\s*)?0[0_]*|\{[^{};]+\{\s*1'b0\s*\}\s*\})\s*;`)
	endPattern = regexp.MustCompile(`^\s*end\b`)
)

// zeroLoopFinder finds the loops at the start of initial blocks that fill memories with zeros.
type zeroLoopFinder struct {
	// code is the source with spaces in the place of comments, strings, escaped names and the stores found so far.
	code []byte
	// moduleStart is the offset of the present module, and firstInitial that of its first initial block, or -1.
	moduleStart, firstInitial int
	loopCount                 int
	edits                     []textEdit
}

// maxZeroLoopCount bounds the search, which reads a module once for each loop.
const maxZeroLoopCount = 256

// skipZeroLoops returns source without the initial loops that fill a memory with zeros. Each such loop gets an empty
// body and starts at its bound, so that its variable keeps its final value. Lines keep their numbers.
func skipZeroLoops(source []byte) []byte {
	finder := zeroLoopFinder{code: commentOrStringPattern.ReplaceAllFunc(source, blankText), firstInitial: -1}
	for _, match := range initialPattern.FindAllSubmatchIndex(finder.code, -1) {
		finder.visitKeyword(match)
	}
	return applyEdits(source, finder.edits)
}

// visitKeyword handles one match of initialPattern.
func (f *zeroLoopFinder) visitKeyword(match []int) {
	if f.code[match[0]] == 'm' {
		f.moduleStart = match[0]
		f.firstInitial = -1
		return
	}
	if f.firstInitial < 0 {
		f.firstInitial = match[0]
	}
	isBlock := match[2] >= 0
	end, isZeroLoop := f.readLoop(match[1])
	for isBlock && isZeroLoop {
		end, isZeroLoop = f.readLoop(end)
	}
}

// readLoop adds the edits for the statement at start if it only stores zeros, and returns the offset after it.
func (f *zeroLoopFinder) readLoop(start int) (end int, isZeroLoop bool) {
	header := loopPattern.FindSubmatchIndex(f.code[start:])
	if header == nil || f.loopCount == maxZeroLoopCount {
		return start, false
	}
	f.loopCount++
	bodyStart := start + header[1]
	hasBegin := header[6] >= 0
	bodyEnd := bodyStart
	for hasBegin || bodyEnd == bodyStart {
		store := zeroStorePattern.FindSubmatch(f.code[bodyEnd:])
		if store == nil || !f.isUntouchedMemory(string(store[1]), start) {
			break
		}
		bodyEnd += len(store[0])
	}
	end = bodyEnd
	if hasBegin {
		end += len(endPattern.Find(f.code[bodyEnd:]))
	}
	if bodyEnd == bodyStart || hasBegin && end == bodyEnd {
		return start, false
	}
	bound := joinLines(f.code[start+header[4] : start+header[5]])
	copy(f.code[bodyStart:], blankText(f.code[bodyStart:bodyEnd]))
	f.edits = append(f.edits,
		textEdit{start: start + header[2], end: start + header[3], replacement: bound},
		textEdit{start: bodyStart, end: bodyEnd, replacement: string(f.code[bodyStart:bodyEnd]) + ";"})
	return end, true
}

// isUntouchedMemory reports whether the module declares name as a memory with no initializer, and has not
// mentioned it between its first initial block and offset.
func (f *zeroLoopFinder) isUntouchedMemory(name string, offset int) bool {
	declaration := regexp.MustCompile(`(?:\]|\breg\b|\blogic\b|\binteger\b)\s*` + name + `\s*\[[^\];]+\]\s*;`)
	mention := regexp.MustCompile(`\b` + name + `\b`)
	return declaration.Match(f.code[f.moduleStart:offset]) && !mention.Match(f.code[f.firstInitial:offset])
}
