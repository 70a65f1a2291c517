// A crypto/tls peer for one connection, whose only group is X25519MLKEM768.
//
//	go-peer serve CERT KEY      names its address on standard error and echoes one line
//	go-peer connect CA ADDRESS  prints the page of the server "localhost"
package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"os"
)

func main() {
	config := &tls.Config{CurvePreferences: []tls.CurveID{tls.X25519MLKEM768}}
	switch args := os.Args[1:]; {
	case len(args) == 3 && args[0] == "serve":
		serve(config, args[1], args[2])
	case len(args) == 3 && args[0] == "connect":
		connect(config, args[1], args[2])
	default:
		log.Fatal("usage: go-peer serve CERT KEY | connect CA ADDRESS")
	}
}

func serve(config *tls.Config, cert, key string) {
	config.Certificates = []tls.Certificate{must(tls.LoadX509KeyPair(cert, key))}
	listener := must(tls.Listen("tcp", "127.0.0.1:0", config))
	fmt.Fprintln(os.Stderr, "listening on", listener.Addr())
	connection := must(listener.Accept())
	defer connection.Close()
	must(connection.Write(must(bufio.NewReader(connection).ReadBytes('\n'))))
	must(io.Copy(io.Discard, connection))
}

func connect(config *tls.Config, ca, address string) {
	config.ServerName = "localhost"
	config.RootCAs = x509.NewCertPool()
	config.RootCAs.AppendCertsFromPEM(must(os.ReadFile(ca)))
	connection := must(tls.Dial("tcp", address, config))
	defer connection.Close()
	must(io.WriteString(connection, "GET / HTTP/1.0\r\n\r\n"))
	must(io.Copy(os.Stdout, connection))
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
