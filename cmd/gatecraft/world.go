package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gatecraft/client/userdir"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
)

// minBackupInterval is the shortest --backup-every, but for 0.
const minBackupInterval = time.Second

type backupInterval time.Duration

func (i *backupInterval) UnmarshalText(text []byte) error {
	duration, err := time.ParseDuration(string(text))
	if err != nil || duration != 0 && duration < minBackupInterval {
		return fmt.Errorf("the time between backups must be at least %v and have a unit, as in "+
			"10m, or be 0 for none, not %q", minBackupInterval, text)
	}
	*i = backupInterval(duration)
	return nil
}

type worldCommand struct {
	Verify  verifyCommand  `cmd:"" help:"Read all of a backup, or of a world that no server has open. Exits with 1 and names the damage, if there is any."`
	Backup  backupCommand  `cmd:"" help:"Back up a world, even while a server has it open."`
	Hash    hashCommand    `cmd:"" help:"Print a hash of all that a world holds on disk, even while a server has it open. The nodes of a cluster agree on it."`
	Restore restoreCommand `cmd:"" help:"Put a backup in a world's place, and keep the file that it replaces."`
}

type verifyCommand struct {
	Backup string `arg:"" optional:"" help:"A backup to read in place of the world: a file, or with --world a name in DIR/backups."`
	World  string `placeholder:"DIR" help:"The world's folder."`
}

func (*verifyCommand) Help() string {
	return `Examples:
  gatecraft world verify --world class-a
  gatecraft world verify term-1.db`
}

func (c *verifyCommand) Run(ctx context.Context) (err error) {
	var subject string
	switch {
	case c.Backup != "":
		file := findBackup(c.Backup, c.World)
		subject = "the backup " + file
		err = worlddir.VerifyBackup(ctx, file)
	case c.World != "":
		subject = "the world in " + c.World
		err = worlddir.Verify(ctx, c.World)
	default:
		return errors.New("say what to verify: --world DIR, or a backup's file")
	}
	if errors.Is(err, store.ErrDamaged) {
		return checkFailure(err.Error())
	} else if err != nil {
		return err
	}
	_, err = fmt.Println(subject, "is whole")
	return err
}

// findBackup returns the path of the backup name. A bare name that is not a file in the working directory is looked up
// among the backups of the world in directory.
func findBackup(name, directory string) string {
	if _, err := os.Stat(name); err != nil && directory != "" && name == filepath.Base(name) {
		return worldcopy.BackupPath(directory, name)
	}
	return name
}

type backupCommand struct {
	World string `required:"" placeholder:"DIR" help:"The world's folder."`
	Out   string `placeholder:"FILE" help:"A new file to write (default: one in DIR/backups)."`
}

func (*backupCommand) Help() string {
	return `Example:
  gatecraft world backup --world class-a --out term-1.db`
}

func (c *backupCommand) Run(ctx context.Context) (err error) {
	file := c.Out
	if file != "" {
		err = worldcopy.BackUpTo(ctx, c.World, file)
	} else {
		var backup worldcopy.Backup
		backup, err = worldcopy.BackUp(ctx, c.World, time.Now())
		file = worldcopy.BackupPath(c.World, backup.Name)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Println(file)
	return err
}

type hashCommand struct {
	World string `required:"" placeholder:"DIR" help:"The world's folder."`
}

func (*hashCommand) Help() string {
	return `Example:
  gatecraft world hash --world class-a`
}

func (c *hashCommand) Run(ctx context.Context) error {
	sum, err := store.ComputeHash(ctx, c.World)
	if err == nil {
		_, err = fmt.Println(sum)
	}
	return err
}

type restoreCommand struct {
	Backup string `arg:"" help:"The backup: a file, or a name in DIR/backups."`
	World  string `required:"" placeholder:"DIR" help:"The world's folder, which is created if need be."`

	Revocations string `placeholder:"PATH" help:"The world's list of deleted people and replaced codes, or a world's directory that has it. It is needed only for a new directory on another machine."`
}

func (*restoreCommand) Help() string {
	return `Example:
  gatecraft world restore term-1.db --world class-a`
}

func (c *restoreCommand) Run(ctx context.Context) error {
	file := findBackup(c.Backup, c.World)
	var sources []worlddir.RevocationSource
	if c.Revocations != "" {
		sources = append(sources, worlddir.RevocationSource{Path: c.Revocations})
	}
	if home, err := userdir.DefaultPath(); err == nil {
		sources = append(sources, worlddir.RevocationSource{Path: home, IsFallback: true})
	}
	report, err := worlddir.Restore(ctx, file, c.World, sources...)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("restored the world in %s from %s\n", c.World, file) + describeRevocations(report)
	if report.ReplacedDirectory != "" {
		text += fmt.Sprintf("what it replaced is kept in %s\n", report.ReplacedDirectory)
	}
	_, err = fmt.Print(text)
	return err
}

// describeRevocations returns the lines that say what a restore did about the revocations made after its backup.
func describeRevocations(report worlddir.RestoreReport) string {
	if len(report.ListPaths) == 0 {
		text := "warning: no revocation list was found for this world, so anyone who was deleted after this backup " +
			"is back, and any code that was replaced after it works again\n" +
			"the presence key has been replaced as a precaution\n" +
			"restore again with --revocations and a copy of the old directory's \"revocations\", " +
			"or delete those people and give out those codes again\n" +
			fmt.Sprintf("people in the restored world: %d\n", len(report.Names))
		for _, name := range report.Names {
			text += "  " + name + "\n"
		}
		return text
	}
	text := fmt.Sprintf("applied the revocations in %s\n", strings.Join(report.ListPaths, " and "))
	if report.DeletedPeople > 0 {
		text += fmt.Sprintf("people who were deleted after the backup, and stay deleted: %d\n", report.DeletedPeople)
	}
	if report.ReplacedCodes > 0 {
		text += fmt.Sprintf("codes that were replaced after the backup, and stay replaced: %d\n", report.ReplacedCodes)
	}
	if report.IsPresenceChanged {
		text += "the presence key and its sharing stay as they were last set\n"
	}
	return text
}
