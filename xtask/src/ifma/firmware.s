# A 64 KiB ROM that enters a kernel which is already in memory, in place of a BIOS and a boot
# loader. It follows Xen's "x86/HVM direct boot ABI" (PVH). Capitalised symbols that are not set
# here come from the assembler's command line.

        .intel_syntax noprefix
        .set ROM, 0xf0000

        .code16
rom:    cli
        lgdt cs:[gdt_pointer - rom]
        mov eax, 1                      # Protected mode, caches on, no paging.
        mov cr0, eax
        .byte 0x66, 0xea                # A far jump with a 32-bit offset.
        .long ROM + protected - rom
        .word code_segment - gdt

        .code32
protected:
        mov ax, offset data_segment - gdt
        mov ds, ax
        mov es, ax
        mov ss, ax

        # Bochs reads a RAM image into consecutive blocks of host memory, but gives blocks to
        # addresses in the order of their first use. Touching the image in order makes both agree.
        mov esi, offset LOAD_ADDRESS
1:      mov eax, [esi]
        add esi, 4096
        cmp esi, offset INITRAMFS + INITRAMFS_SIZE + 4096
        jb 1b

        mov ebx, offset ROM + start_info - rom
        mov eax, offset ENTRY
        jmp eax

        .balign 8
gdt:    .quad 0
code_segment:
        .quad 0x00cf9b000000ffff
data_segment:
        .quad 0x00cf93000000ffff
gdt_pointer:
        .word gdt_pointer - gdt - 1
        .long ROM + gdt - rom

        .balign 8
start_info:
        .long 0x336ec578, 1, 0, 1       # Magic, version, flags, number of modules.
        .quad ROM + module - rom
        .quad ROM + command_line - rom
        .quad 0                         # No ACPI tables.
        .quad ROM + memory_map - rom
        .long 2, 0                      # Entries in the memory map.
module: .quad INITRAMFS, INITRAMFS_SIZE, 0, 0
memory_map:                             # Start, size, type (1 is RAM).
        .quad 0, 0x9fc00, 1
        .quad 0x100000, MEMORY_SIZE - 0x100000, 1

command_line:
        .ascii "console=ttyS0,115200 quiet acpi=off nolapic pci=off "
        # A reboot or a panic ends in a triple fault, which stops Bochs.
        .ascii "reboot=triple panic=-1 "
        # The time-stamp counter counts instructions: this rate is `ips` in the configuration.
        .ascii "tsc_early_khz=50000 tsc=reliable "
        # These only save time.
        .ascii "mitigations=off cryptomgr.notests init_on_alloc=0 idle=halt nowatchdog rodata=off "
        .ascii "initcall_blacklist=trace_eval_init,tracer_init_tracefs,init_blk_tracer,"
        .ascii "cubictcp_register,slab_sysfs_init,load_system_certificate_list "
        # RDRAND seeds the kernel's generator, so getrandom() never blocks.
        .ascii "random.trust_cpu=on "
        .byte 0

        .code16
        .org 0xfff0                     # The reset vector.
        jmp rom
        .org 0x10000
