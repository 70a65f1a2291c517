package main

import (
	"fmt"
	"testing"
)

// Goroutines move between threads, and Go's signals arrive while the library is on its own stack.
func TestGoroutinesAgree(t *testing.T) {
	results := make(chan error)
	for i := 0; i < 8; i++ {
		go func() { results <- agreeBothWays("x25519-ctidh512") }()
	}
	for i := 0; i < 8; i++ {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
}

func agreeBothWays(scheme string) (err error) {
	var secrets [2]*SecretKey
	var publics [2]*PublicKey
	var keys [2][]byte
	for i := range secrets {
		if secrets[i], err = Generate(scheme); err != nil {
			return err
		}
		if publics[i], err = secrets[i].PublicKey(); err != nil {
			return err
		}
	}
	for i := range secrets {
		if keys[i], err = secrets[i].Agree(publics[1-i], nil); err != nil {
			return err
		}
	}
	if string(keys[0]) != string(keys[1]) {
		return fmt.Errorf("the two keys of %s differ", scheme)
	}
	return nil
}
