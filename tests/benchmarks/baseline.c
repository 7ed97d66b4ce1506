/* The bit formula for 64 disks, one move at a time.  baseline packed|csv|pairs FIRST COUNT */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline unsigned peg(unsigned index) { return index ? 4 - index : 1; } /* A, C, B */
static inline unsigned source(uint64_t k) { return peg((k & (k - 1)) % 3); }
static inline unsigned target(uint64_t k) { return peg(((k | (k - 1)) % 3 + 1) % 3); }

int main(int argc, char **argv) {
    static unsigned char block[1 << 18];
    if (argc != 4) return 2;
    uint64_t k = strtoull(argv[2], NULL, 10), end = k + strtoull(argv[3], NULL, 10);
    if (!strcmp(argv[1], "packed")) {
        while (k < end) {
            size_t size = end - k < sizeof block ? end - k : sizeof block;
            for (size_t i = 0; i < size; i++) block[i] = source(k + i) * 16 + target(k + i);
            fwrite(block, 1, size, stdout);
            k += size;
        }
    } else if (!strcmp(argv[1], "csv")) {
        puts("number,disk,source,target");
        for (; k < end; k++)
            printf("%" PRIu64 ",%d,%u,%u\n", k, __builtin_ctzll(k) + 1, source(k), target(k));
    } else {
        for (; k < end; k++) printf("%u %u\n", source(k), target(k));
    }
    return 0;
}
