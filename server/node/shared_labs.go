package node

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc64"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/server/cluster"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/store"
)

const (
	// labsRecordKind is the kind of record that holds a labDirectory.
	labsRecordKind = "labs"
	// labsTimeout limits the wait for another node's labs.
	labsTimeout = 2 * time.Second
)

// labDirectory is the teacher's labs on one node. The owner stores each in the world, so that it outlasts its node.
type labDirectory struct {
	// Location is HOST:PATH.
	Location string    `json:"Place"`
	Files    lab.Files `json:"Files"`
	// ReadError says why the directory cannot be read.
	ReadError string `json:"Problem,omitempty"`
	// ChangedAt orders the directories: of two labs with one id, the one whose directory changed last is used.
	ChangedAt time.Time `json:"Changed"`
}

func (d labDirectory) computeRecordKey() int64 {
	return int64(crc64.Checksum([]byte(d.Location), crc64.MakeTable(crc64.ISO)))
}

// readLabDirectory returns the labs of the world in worldDirectory.
func readLabDirectory(worldDirectory string) labDirectory {
	path := catalog.GetDirectory(worldDirectory)
	host, hostError := os.Hostname()
	absolutePath, pathError := filepath.Abs(path)
	files, readError := lab.ReadFiles(path)
	directory := labDirectory{Location: host + ":" + absolutePath, Files: files}
	if err := errors.Join(hostError, pathError, readError); err != nil {
		directory.ReadError = err.Error()
	}
	return directory
}

// sharedLabs merges the labs of all nodes on the owner. It is safe for concurrent use.
type sharedLabs struct {
	membership     *membership
	file           *store.Store
	worldDirectory string

	mu         sync.Mutex
	byLocation map[string]labDirectory
}

// openSharedLabs returns a catalog of the labs that file stores and those of this node. It asks the other nodes only
// when it is reloaded, since waiting for them would delay a takeover.
func openSharedLabs(ctx context.Context, m *membership, file *store.Store) (*catalog.Catalog, error) {
	labs := &sharedLabs{membership: m, file: file, worldDirectory: m.config.World, byLocation: map[string]labDirectory{}}
	err := store.ScanJSONRecords(ctx, file, labsRecordKind, func(directory *labDirectory) {
		labs.byLocation[directory.Location] = *directory
	})
	if err != nil {
		return nil, err
	}
	course, err := labs.mergeDirectories(ctx, []labDirectory{readLabDirectory(labs.worldDirectory)})
	if err != nil {
		m.config.Log.Error("some labs are left out", "reason", err)
		course, _ = labs.mergeDirectories(ctx, nil) // The stored directories were valid when they were stored.
	}
	return catalog.New(labs.readCourse, course), nil
}

// readCourse is a [catalog.Source]. For a node that does not answer, it uses the stored labs.
func (l *sharedLabs) readCourse(ctx context.Context) (lab.Course, error) {
	peers := l.membership.listReachablePeers()
	directories := make([]labDirectory, len(peers))
	var fetching sync.WaitGroup
	for i, peer := range peers {
		fetching.Go(func() { directories[i] = l.fetchDirectory(ctx, peer.ID) })
	}
	fetching.Wait()
	return l.mergeDirectories(ctx, append(directories, readLabDirectory(l.worldDirectory)))
}

// fetchDirectory returns the labs of peer, or the zero value after any failure.
func (l *sharedLabs) fetchDirectory(ctx context.Context, peer cluster.NodeID) (directory labDirectory) {
	ctx, cancel := context.WithTimeout(ctx, labsTimeout)
	defer cancel()
	pipe, err := l.membership.link.Dial(ctx, peer, labsService)
	if err != nil {
		return labDirectory{}
	}
	defer closeWithContext(ctx, pipe)()
	data, err := io.ReadAll(pipe)
	if err == nil {
		err = json.Unmarshal(data, &directory)
	}
	if err != nil {
		return labDirectory{}
	}
	return directory
}

// mergeDirectories stores those of directories that have changed, and returns the course of all that are stored.
func (l *sharedLabs) mergeDirectories(ctx context.Context, directories []labDirectory) (lab.Course, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, directory := range directories {
		if err := l.storeIfChanged(ctx, directory); err != nil {
			return nil, err
		}
	}
	ordered := slices.SortedFunc(maps.Values(l.byLocation), func(a, b labDirectory) int {
		return cmp.Or(a.ChangedAt.Compare(b.ChangedAt), cmp.Compare(a.Location, b.Location))
	})
	course, err := catalog.LoadBuiltIn()
	for _, directory := range ordered {
		if err == nil {
			course, err = course.WithFiles(ctx, directory.Location, directory.Files)
		}
	}
	return course, err
}

// storeIfChanged returns an error if directory is invalid. l.mu must be held.
func (l *sharedLabs) storeIfChanged(ctx context.Context, directory labDirectory) error {
	if directory.ReadError != "" {
		return fmt.Errorf("%s: %s", directory.Location, directory.ReadError)
	}
	if maps.EqualFunc(directory.Files, l.byLocation[directory.Location].Files, bytes.Equal) {
		return nil
	}
	if _, err := (lab.Course{}).WithFiles(ctx, directory.Location, directory.Files); err != nil {
		return err
	}
	directory.ChangedAt = time.Now()
	data, err := json.Marshal(directory)
	if err != nil {
		return err
	}
	l.file.PutRecords(store.Record{Kind: labsRecordKind, Key: directory.computeRecordKey(), Data: data})
	l.byLocation[directory.Location] = directory
	return nil
}
