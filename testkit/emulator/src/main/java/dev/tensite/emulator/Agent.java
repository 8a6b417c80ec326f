package dev.tensite.emulator;

import org.jspecify.annotations.Nullable;

/**
 * Starts an emulator before any Java program: {@code -javaagent:emulator.jar}, or with {@code =BYTES} for the device's
 * memory. Violations go to standard error when the program ends.
 */
public final class Agent {
    private Agent() {}

    public static void premain(@Nullable String memory) {
        Machine machine = Machine.standard();
        var emulator = Emulator.start(memory == null ? machine : machine.withMemory(Long.parseLong(memory)));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            emulator.violations().forEach(violation -> System.err.println("emulator violation: " + violation));
        }));
    }
}
