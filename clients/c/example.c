// Encodes and decodes an input through pack's C interface. Its one argument is the schema file of:
//
//     struct Input { #[quant(axis)] stick: [f32; 2], #[pack(range = 0..=9)] slot: u8 }
//
// Build the library with `cargo build --release -p pack-ffi`, and then this with
// `cc clients/c/example.c -Ipack-ffi/include target/release/libpack_ffi.a -lm`.

#include <stdio.h>
#include <stdlib.h>

#include "pack.h"

// A value is its fields in order, with no padding.
#pragma pack(push, 1)
typedef struct {
    float stick[2];
    uint8_t slot;
} Input;
#pragma pack(pop)

static void print_error(void) {
    char path[256] = {0}, cause[256] = {0};
    pack_error_path();
    pack_result((uint8_t *)path, sizeof path - 1);
    pack_error_cause();
    pack_result((uint8_t *)cause, sizeof cause - 1);
    printf("%s: %s\n", path, cause);
}

static int32_t check(int32_t status) {
    if (status < 0) {
        print_error();
        exit(EXIT_FAILURE);
    }
    return status;
}

int main(int argc, char **argv) {
    uint8_t bytes[4096];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (file == NULL) {
        fputs("usage: example Input.schema\n", stderr);
        return EXIT_FAILURE;
    }
    int32_t schema = check(pack_schema_new(bytes, fread(bytes, 1, sizeof bytes, file)));
    fclose(file);

    Input input = {{0.5f, -3.0f}, 7};
    check(pack_encode(schema, (const uint8_t *)&input, sizeof input));
    int32_t len = check(pack_result(bytes, sizeof bytes));

    check(pack_decode(schema, bytes, (size_t)len));
    check(pack_result((uint8_t *)&input, sizeof input));
    printf("%d bytes hold (%.3f, %.3f) and slot %d\n", len, input.stick[0], input.stick[1], input.slot);

    input.slot = 12;
    if (pack_encode(schema, (const uint8_t *)&input, sizeof input) == PACK_ERROR_INVALID) {
        print_error();
    }
    return check(pack_free(schema));
}
