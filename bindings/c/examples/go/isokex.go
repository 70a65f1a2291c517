package main

// #cgo pkg-config: isokex
// #include <stdlib.h>
// #include <isokex.h>
import "C"

import (
	"runtime"
	"unsafe"
)

// Error is a refusal by isokex. Status is one of the ISOKEX_ERROR_ codes.
type Error struct {
	Status  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// SecretKey is a secret key with its public key. Goroutines may share it.
type SecretKey struct{ c *C.isokex_secret_key }

// PublicKey is a valid public key. Goroutines may share it.
type PublicKey struct{ c *C.isokex_public_key }

// Generate makes a key of a scheme such as "x25519-ctidh2048".
func Generate(scheme string) (*SecretKey, error) {
	name := C.CString(scheme)
	defer C.free(unsafe.Pointer(name))
	var key *C.isokex_secret_key
	var e C.isokex_error
	C.isokex_secret_key_generate(&key, name, 0, &e)
	return ownSecret(key, &e)
}

// SecretKeyFromPEM reads the content of a secret key file.
func SecretKeyFromPEM(text []byte) (*SecretKey, error) {
	var key *C.isokex_secret_key
	var e C.isokex_error
	C.isokex_secret_key_from_pem(&key, 0, chars(text), size(text), &e)
	return ownSecret(key, &e)
}

// PublicKeyFromPEM reads and validates the content of a public key file.
func PublicKeyFromPEM(text []byte) (*PublicKey, error) {
	var key *C.isokex_public_key
	var e C.isokex_error
	C.isokex_public_key_from_pem(&key, 0, chars(text), size(text), &e)
	return ownPublic(key, &e)
}

// PublicKey is the key to give to others.
func (k *SecretKey) PublicKey() (*PublicKey, error) {
	defer runtime.KeepAlive(k)
	var key *C.isokex_public_key
	var e C.isokex_error
	C.isokex_secret_key_public_key(&key, k.c, &e)
	return ownPublic(key, &e)
}

// PEM is the text of the secret key's file.
func (k *SecretKey) PEM() ([]byte, error) {
	defer runtime.KeepAlive(k)
	return output(func(out []byte, n *C.size_t, e *C.isokex_error) {
		C.isokex_secret_key_to_pem(k.c, chars(out), size(out), n, e)
	})
}

// PEM is the text of the public key's file.
func (k *PublicKey) PEM() ([]byte, error) {
	defer runtime.KeepAlive(k)
	return output(func(out []byte, n *C.size_t, e *C.isokex_error) {
		C.isokex_public_key_to_pem(k.c, chars(out), size(out), n, e)
	})
}

// Agree gives the 32 bytes that the peer gets from this key's public key and the same context.
func (k *SecretKey) Agree(peer *PublicKey, context []byte) ([]byte, error) {
	defer runtime.KeepAlive(k)
	defer runtime.KeepAlive(peer)
	return output(func(out []byte, n *C.size_t, e *C.isokex_error) {
		C.isokex_agree(k.c, peer.c, bytes(context), size(context), bytes(out), size(out), n, e)
	})
}

func ownSecret(c *C.isokex_secret_key, e *C.isokex_error) (*SecretKey, error) {
	if c == nil {
		return nil, failure(e)
	}
	key := &SecretKey{c}
	runtime.SetFinalizer(key, func(key *SecretKey) { C.isokex_secret_key_free(key.c) })
	return key, nil
}

func ownPublic(c *C.isokex_public_key, e *C.isokex_error) (*PublicKey, error) {
	if c == nil {
		return nil, failure(e)
	}
	key := &PublicKey{c}
	runtime.SetFinalizer(key, func(key *PublicKey) { C.isokex_public_key_free(key.c) })
	return key, nil
}

func output(call func([]byte, *C.size_t, *C.isokex_error)) ([]byte, error) {
	out := make([]byte, C.ISOKEX_MAX_LEN)
	var n C.size_t
	var e C.isokex_error
	call(out, &n, &e)
	if e.status != C.ISOKEX_OK {
		return nil, failure(&e)
	}
	return out[:n], nil
}

func failure(e *C.isokex_error) error { return &Error{int(e.status), C.GoString(&e.message[0])} }
func bytes(b []byte) *C.uint8_t       { return (*C.uint8_t)(unsafe.SliceData(b)) }
func chars(b []byte) *C.char          { return (*C.char)(unsafe.Pointer(bytes(b))) }
func size(b []byte) C.size_t          { return C.size_t(len(b)) }
