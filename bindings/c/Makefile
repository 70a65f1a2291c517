# make install PREFIX=$HOME/.local     the libraries, the header and the pkg-config file
# make && sudo make install            the same in /usr/local, without running cargo as root
# make header                          writes include/isokex.h again, with cbindgen

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target
# Where cargo leaves the libraries.
BUILT ?= $(CARGO_TARGET_DIR)/release

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' ../../Cargo.toml)
ifeq ($(shell uname),Darwin)
SUFFIX := dylib
SONAME := libisokex.dylib
else
SUFFIX := so
SONAME := libisokex.so.0
endif

.PHONY: all install uninstall header

all $(BUILT)/libisokex_c.a:
	$(CARGO) build --release --locked --package isokex-c --target-dir "$(CARGO_TARGET_DIR)"

install: $(BUILT)/libisokex_c.a
	install -d "$(DESTDIR)$(PREFIX)/include" "$(DESTDIR)$(LIBDIR)/pkgconfig"
	install -m 644 include/isokex.h "$(DESTDIR)$(PREFIX)/include"
	install -m 644 "$(BUILT)/libisokex_c.a" "$(DESTDIR)$(LIBDIR)/libisokex.a"
	install -m 755 "$(BUILT)/libisokex_c.$(SUFFIX)" "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	test $(SUFFIX) != so || ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libisokex.so"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
		isokex.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/isokex.pc"

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/include/isokex.h" "$(DESTDIR)$(LIBDIR)/pkgconfig/isokex.pc"
	cd "$(DESTDIR)$(LIBDIR)" && rm -f libisokex.a libisokex.$(SUFFIX) $(SONAME)

header:
	cbindgen --quiet --config cbindgen.toml --output include/isokex.h src/lib.rs
