// Adds x, of eight words, times y to the words of `sum` that y's length covers. The eight words above
// them go to `top`.
//
// In: rdi sum, rsi x, rdx y, rcx the length of y, r8 top, r9 -1/p.
//
// With CLEAR, x is the low end of p and y the rest of it. Eight steps first find the quotient that
// clears the low words of `sum`, and keep it in their place; then that quotient multiplies y.
//
// r8 to r15 are a window that moves up one word a step. Low halves ride the carry flag, and high
// halves the overflow flag.

// Adds rdx times [rsi] and the word at `at` to the window. The word that leaves it is in rbx.
.macro isokex_step at
    xor eax, eax
    mulx rax, rbx, [rsi]
    adcx rbx, r8
    adox rbx, \at
    mov r8, rax
    isokex_columns 1, r8, r9, r10, r11, r12, r13, r14, r15
    mov eax, 0
    adox r15, rax
    adcx r15, rax
.endm

.macro isokex_columns j, below, here, rest:vararg
    adox \below, \here
    mulx \here, rax, [rsi + 8 * (\j)]
    adcx \below, rax
    .if \j < 7
        isokex_columns (\j + 1), \here, \rest
    .endif
.endm

.irp saved, rbx, rbp, r12, r13, r14, r15, r8, r9
    push \saved
.endr
lea rbp, [rdx + 8 * rcx]
mov rcx, rdx
.irp word, r8, r9, r10, r11, r12, r13, r14, r15
    xor \word, \word
.endr

.if {CLEAR}
    .irp offset, 0, 8, 16, 24, 32, 40, 48, 56
        mov rdx, [rdi + \offset]
        add rdx, r8
        imul rdx, [rsp]
        isokex_step [rdi + \offset]
        mov [rdi + \offset], rdx
    .endr
    mov rsi, rdi
    add rdi, 64
.endif

jmp 3f
2:
    .irp offset, 0, 8, 16, 24
        mov rdx, [rcx + \offset]
        isokex_step [rdi + \offset]
        mov [rdi + \offset], rbx
    .endr
    add rcx, 32
    add rdi, 32
3:
    cmp rcx, rbp
    jb 2b

pop rax
pop rax
.set .Lword, 0
.irp word, r8, r9, r10, r11, r12, r13, r14, r15
    mov [rax + 8 * .Lword], \word
    .set .Lword, .Lword + 1
.endr
.irp saved, r15, r14, r13, r12, rbp, rbx
    pop \saved
.endr
ret

.purgem isokex_step
.purgem isokex_columns
