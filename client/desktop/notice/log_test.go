package notice_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/desktop/notice"
)

func listTexts(log *notice.Log) (texts []string) {
	for _, entry := range log.Entries() {
		texts = append(texts, entry.Text)
	}
	return texts
}

func TestLogDeduplicatesOnlyNotices(t *testing.T) {
	var log notice.Log
	log.ShowError(errors.New("out of reach"))
	log.Update([]client.Message{{From: "Ada", Text: "hi"}, {From: "Ada", Text: "hi"}}, time.Now())
	log.ShowError(nil)
	log.ShowNotice("Out of reach.")
	if actual, expected := listTexts(&log), []string{"hi", "hi", "Out of reach."}; !slices.Equal(actual, expected) {
		t.Errorf("entries = %q, expected %q", actual, expected)
	}
}

func TestLogDropsOldestEntry(t *testing.T) {
	var log notice.Log
	for i := range notice.MaxEntries + 1 {
		log.ShowNotice(strconv.Itoa(i))
	}
	if texts := listTexts(&log); len(texts) != notice.MaxEntries || texts[0] != "1" {
		t.Errorf("entries = %q, expected 1 to %d", texts, notice.MaxEntries)
	}
}

func TestLogKeepsAnnouncement(t *testing.T) {
	var log notice.Log
	startTime := time.Now()
	log.Update([]client.Message{{From: "Grace", Text: "Lunch", Announced: true}}, startTime)
	log.Update([]client.Message{{From: "Ada", Text: "hi"}}, startTime.Add(time.Second))
	if entry := log.Announcement(); entry.Text != "Lunch" || log.Age(entry) != time.Second {
		t.Errorf("announcement = %q at age %v, expected Lunch at 1s", entry.Text, log.Age(entry))
	}
}
