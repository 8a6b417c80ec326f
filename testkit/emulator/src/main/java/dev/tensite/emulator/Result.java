package dev.tensite.emulator;

import java.util.Optional;
import java.util.stream.Stream;

/** The result codes of cuda.h that the emulator gives, or that are worth injecting. */
enum Result {
    SUCCESS(0),
    INVALID_VALUE(1),
    OUT_OF_MEMORY(2),
    NOT_INITIALIZED(3),
    DEINITIALIZED(4),
    STUB_LIBRARY(34),
    DEVICE_UNAVAILABLE(46),
    NO_DEVICE(100),
    INVALID_DEVICE(101),
    INVALID_IMAGE(200),
    INVALID_CONTEXT(201),
    NO_BINARY_FOR_GPU(209),
    ECC_UNCORRECTABLE(214),
    INVALID_PTX(218),
    NVLINK_UNCORRECTABLE(220),
    JIT_COMPILER_NOT_FOUND(221),
    UNSUPPORTED_PTX_VERSION(222),
    JIT_COMPILATION_DISABLED(223),
    CONTAINED(226),
    OPERATING_SYSTEM(304),
    INVALID_HANDLE(400),
    ILLEGAL_STATE(401),
    NOT_FOUND(500),
    NOT_READY(600),
    ILLEGAL_ADDRESS(700),
    LAUNCH_OUT_OF_RESOURCES(701),
    LAUNCH_TIMEOUT(702),
    CONTEXT_IS_DESTROYED(709),
    ASSERT(710),
    HARDWARE_STACK_ERROR(714),
    ILLEGAL_INSTRUCTION(715),
    MISALIGNED_ADDRESS(716),
    INVALID_ADDRESS_SPACE(717),
    INVALID_PC(718),
    LAUNCH_FAILED(719),
    TENSOR_MEMORY_LEAK(721),
    NOT_PERMITTED(800),
    NOT_SUPPORTED(801),
    SYSTEM_NOT_READY(802),
    SYSTEM_DRIVER_MISMATCH(803),
    COMPAT_NOT_SUPPORTED_ON_DEVICE(804),
    MPS_CLIENT_TERMINATED(810),
    STREAM_CAPTURE_UNSUPPORTED(900),
    STREAM_CAPTURE_INVALIDATED(901),
    STREAM_CAPTURE_IMPLICIT(906),
    STREAM_CAPTURE_WRONG_THREAD(908),
    EXTERNAL_DEVICE(911),
    UNKNOWN(999);

    private final int code;

    Result(int code) {
        this.code = code;
    }

    static Optional<Result> of(int code) {
        return Stream.of(values()).filter(result -> result.code == code).findFirst();
    }

    static Result require(int code) {
        return of(code).orElseThrow(() -> new IllegalArgumentException("the emulator has no result code " + code));
    }

    int code() {
        return code;
    }

    /** Whether only a new process can use the device again. */
    boolean isSticky() {
        return switch (code) {
            case 214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911 -> true;
            default -> false;
        };
    }

    @Override
    public String toString() {
        return (this == SUCCESS ? "CUDA_" : "CUDA_ERROR_") + name();
    }
}
