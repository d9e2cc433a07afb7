/* gcc for Windows keeps the stack aligned to 16 bytes, and yet may move wider vectors to it with instructions that
 * fault unless they are aligned. So the assembler is given their unaligned twins, which are as fast. */
#ifndef SLEY_DETAIL_UNALIGNED_MOVES_H
#define SLEY_DETAIL_UNALIGNED_MOVES_H

#if defined(_WIN64) && defined(__x86_64__) && !defined(__clang__)
#define SLEY_UNALIGNED_(aligned, twin) ".macro " #aligned " operands:vararg\n" #twin " \\operands\n.endm\n"
/* clang-format off */
__asm__(".ifndef .Lsley_moves_unaligned\n.set .Lsley_moves_unaligned, 1\n"
        SLEY_UNALIGNED_(vmovaps, vmovups) SLEY_UNALIGNED_(vmovapd, vmovupd) SLEY_UNALIGNED_(vmovdqa, vmovdqu)
        SLEY_UNALIGNED_(vmovdqa32, vmovdqu32) SLEY_UNALIGNED_(vmovdqa64, vmovdqu64)
        ".endif");
/* clang-format on */
#endif

#endif
