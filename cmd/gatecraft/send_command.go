package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"gatecraft/client"
	"gatecraft/internal/syncutil"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world/classrules"
)

const (
	// outcomeRecoveryTimeout bounds the wait for a stopping server to unlock its world, or for the next to serve it.
	outcomeRecoveryTimeout  = time.Minute
	outcomeRecoveryInterval = 200 * time.Millisecond
)

// sendCommand executes command once on the server that has the world in directory open. If that server stops
// before it answers, the outcome is fetched from the world's file, or from the next server.
func sendCommand(ctx context.Context, directory string, command classrules.Command) (classrules.Outcome, error) {
	command.ID = rand.Text()
	toolClient, err := joinLocalServer(ctx, directory)
	if err != nil {
		return classrules.Outcome{}, err
	}
	outcome, err := toolClient.Do(ctx, command)
	toolClient.Close()
	if isAnswered(outcome, err) || command.DryRun || ctx.Err() != nil {
		return outcome, err
	}
	return recoverOutcome(ctx, directory, command, err)
}

// isAnswered reports whether outcome and err, the results of [client.Client.Do], came from the server.
func isAnswered(outcome classrules.Outcome, err error) bool {
	_, refused := errors.AsType[client.Refusal](err)
	return err == nil || refused || outcome.SaveError != ""
}

// recoverOutcome fetches the outcome of command, whose connection ended with connectionErr.
func recoverOutcome(
	ctx context.Context, directory string, command classrules.Command, connectionErr error,
) (classrules.Outcome, error) {
	ctx, cancel := context.WithTimeout(ctx, outcomeRecoveryTimeout)
	defer cancel()
	for syncutil.Sleep(ctx, outcomeRecoveryInterval) {
		outcome, found, err := worlddir.FindOutcomeOffline(ctx, directory, command)
		if found {
			return outcome, err
		}
		if !errors.Is(err, store.ErrInUse) {
			return outcome, errors.Join(connectionErr, err)
		}
		toolClient, err := joinLocalServer(ctx, directory)
		if err != nil {
			continue
		}
		outcome, err = toolClient.Do(ctx, command)
		toolClient.Close()
		if isAnswered(outcome, err) {
			return outcome, err
		}
	}
	return classrules.Outcome{}, fmt.Errorf("the server did not say whether it executed the command: %w", connectionErr)
}
