package dev.tensite.emulator;

/**
 * The machine that an emulator pretends to be.
 *
 * @param memory each device's bytes; the host pays only for those that are touched
 * @param driverVersion as {@code cuDriverGetVersion} gives it: 12060 for CUDA 12.6
 * @param instructionLimit how many instructions a block may execute before its launch times out
 */
public record Machine(
        int devices, long memory, int driverVersion, int major, int minor, int multiprocessors, long instructionLimit) {
    /** One device of compute capability 7.5 with 4 multiprocessors and 2 GiB, under a driver for CUDA 12.6. */
    public static Machine standard() {
        return new Machine(1, 2L << 30, 12060, 7, 5, 4, 200_000_000);
    }

    public Machine withDevices(int count) {
        return new Machine(count, memory, driverVersion, major, minor, multiprocessors, instructionLimit);
    }

    public Machine withMemory(long bytes) {
        return new Machine(devices, bytes, driverVersion, major, minor, multiprocessors, instructionLimit);
    }

    public Machine withDriverVersion(int version) {
        return new Machine(devices, memory, version, major, minor, multiprocessors, instructionLimit);
    }

    public Machine withCapability(int newMajor, int newMinor) {
        return new Machine(devices, memory, driverVersion, newMajor, newMinor, multiprocessors, instructionLimit);
    }

    /** Only the reported number changes, by which a site may choose its kernels. */
    public Machine withMultiprocessors(int count) {
        return new Machine(devices, memory, driverVersion, major, minor, count, instructionLimit);
    }

    public Machine withInstructionLimit(long instructions) {
        return new Machine(devices, memory, driverVersion, major, minor, multiprocessors, instructions);
    }
}
