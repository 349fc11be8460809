package measure

import (
	"errors"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// bindToParent makes sure that a server does not outlive this process, until release is called.
// It joins a job that Windows kills when our handle to it closes.
func bindToParent(server *os.Process, _ string) (release func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	release = func() { _ = windows.CloseHandle(job) }
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(
		job,
		windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)),
		uint32(unsafe.Sizeof(limits)),
	)
	var joining error
	opening := server.WithHandle(
		func(process uintptr) { joining = windows.AssignProcessToJobObject(job, windows.Handle(process)) },
	)
	if err = errors.Join(err, opening, joining); err != nil {
		release()
		return nil, err
	}
	return release, nil
}
