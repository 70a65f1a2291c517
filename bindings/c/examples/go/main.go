// Does what `isokex keygen` and `isokex agree` do, on the same files, through the wrapper in isokex.go.
//
//	(umask 077; go run . new x25519-ctidh2048 > alice.key)
//	go run . public alice.key > alice.pub
//	go run . with alice.key bob.pub "our chat"
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	secret := func(path string) *SecretKey { return must(SecretKeyFromPEM(must(os.ReadFile(path)))) }
	switch args := os.Args[1:]; {
	case len(args) == 2 && args[0] == "new":
		must(os.Stdout.Write(must(must(Generate(args[1])).PEM())))
	case len(args) == 2 && args[0] == "public":
		must(os.Stdout.Write(must(must(secret(args[1]).PublicKey()).PEM())))
	case len(args) == 4 && args[0] == "with":
		peer := must(PublicKeyFromPEM(must(os.ReadFile(args[2]))))
		must(fmt.Printf("%x\n", must(secret(args[1]).Agree(peer, []byte(args[3])))))
	default:
		log.Print("usage: new SCHEME | public KEY | with KEY PUB CONTEXT")
		os.Exit(2)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
