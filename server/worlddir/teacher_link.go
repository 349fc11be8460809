package worlddir

import (
	"fmt"
	"os"
	"path/filepath"

	"gatecraft/internal/fileutil"
	"gatecraft/net/transport"
)

const teacherLinkFile = "teacher.link"

// ReadTeacherLink returns the link that the latest server of the world in directory wrote there.
func ReadTeacherLink(directory string) (transport.Link, error) {
	text, err := os.ReadFile(filepath.Join(directory, teacherLinkFile))
	if err != nil {
		return transport.Link{}, err
	}
	return transport.ParseLink(string(text))
}

// WriteTeacherLink stores link in directory, in a file that only its owner can read.
func WriteTeacherLink(directory string, link transport.Link) error {
	if err := fileutil.WriteSecret(filepath.Join(directory, teacherLinkFile), []byte(link.String()+"\n")); err != nil {
		return fmt.Errorf("cannot write the teacher's link: %w", err)
	}
	return nil
}
