package classroom

import (
	"cmp"
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"slices"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

// maxWorkMemoryBytes bounds the contents of RAM in a submission. They can compress to less than [MaxWorkBytes], and
// yet be more than [world.UnpackBatch] reads.
const maxWorkMemoryBytes = world.MaxBatchBytes / 4

// Submit stores graded blocks as a submission of player, and of each partner. It returns the submission of player,
// which is an earlier one if request is repeated. version is the lab that gave report: if another version
// graded the lab's other submissions, the error is [ErrVersionConflict].
func (c *Class) Submit(
	player world.PlayerID, request Request, version *lab.Lab, now time.Time, blocks *world.Batch, report labdata.Report,
) (own Submission, isRepeated bool, err error) {
	work, err := packWork(blocks)
	if err != nil {
		return own, false, err
	}
	submission := Submission{Player: player, Lab: version.StudentView().ID, Time: now, Report: report, Request: request}
	submission.Receipt = computeReceipt(submission, work)
	err = c.db.update(func() error {
		own, isRepeated = c.findByRequest(player, request)
		if isRepeated {
			return nil
		}
		_, err := c.getPerson(player)
		err = cmp.Or(err, c.db.store.WriteError())
		if err != nil {
			return err
		}
		if len(c.listSubmissions(player, submission.Lab)) >= MaxSubmissions {
			return fmt.Errorf("this lab has been handed in %d times, which is the most: the best of them counts",
				MaxSubmissions)
		}
		err = c.pinForSubmission(version)
		if err != nil {
			return err
		}
		for _, owner := range append(c.listPartners(player), player) {
			submission.Player = owner
			own = c.addSubmission(submission, work)
		}
		return nil
	})
	return own, isRepeated, err
}

// packWork returns blocks in the form that a submission stores, or an error if they are too large.
func packWork(blocks *world.Batch) ([]byte, error) {
	const ramAdvice = "replace each large RAM with an empty one"
	memoryBytes := blocks.CountMemoryBytes()
	if memoryBytes > maxWorkMemoryBytes {
		return nil, fmt.Errorf("the RAM in the work holds %d MiB, and that of a submission at most %d: %s",
			memoryBytes>>20, maxWorkMemoryBytes>>20, ramAdvice)
	}
	work := blocks.Pack()
	if len(work) <= MaxWorkBytes {
		return work, nil
	}
	advice := "remove what it does not need"
	if memoryBytes > 0 {
		advice += ", or " + ramAdvice
	}
	return nil, fmt.Errorf("the work takes %d kB, and a submission at most %d: %s",
		len(work)>>10, MaxWorkBytes>>10, advice)
}

// computeReceipt returns the [Submission.Receipt] of submission, whose packed blocks are work.
func computeReceipt(submission Submission, work []byte) string {
	input := fmt.Appendf(slices.Clip(work), "%d %s %d", submission.Player, submission.Lab, submission.Time.UnixNano())
	sum := sha256.Sum256(input)
	receipt := base32.StdEncoding.EncodeToString(sum[:5])
	return receipt[:4] + "-" + receipt[4:]
}
