package dev.tensite.emulator;

import org.jspecify.annotations.Nullable;

/**
 * Starts an emulator before any Java program: {@code -javaagent:emulator.jar}, or with options such as {@code
 * =memory_mb=512,multiprocessors=132}. Violations go to standard error when the program ends.
 */
public final class Agent {
    private Agent() {}

    public static void premain(@Nullable String options) {
        Machine machine;
        try {
            machine = machine(options == null ? "" : options);
        } catch (IllegalArgumentException e) {
            // The JVM would answer an exception here by aborting.
            System.err.println("emulator: " + e.getMessage());
            System.exit(2);
            return;
        }
        var emulator = Emulator.start(machine);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            emulator.violations().forEach(violation -> System.err.println("emulator violation: " + violation));
        }));
    }

    static Machine machine(String options) {
        Machine machine = Machine.standard();
        for (String option : options.isEmpty() ? new String[0] : options.split(",", -1)) {
            if (!option.matches("(devices|memory_mb|multiprocessors)=\\d{1,7}")) {
                throw new IllegalArgumentException(
                        "\"" + option + "\" is no option; use devices=N, memory_mb=N or multiprocessors=N");
            }
            String[] parts = option.split("=", -1);
            int value = Integer.parseInt(parts[1]);
            machine = switch (parts[0]) {
                case "devices" -> machine.withDevices(value);
                case "memory_mb" -> machine.withMemory((long) value << 20);
                default -> machine.withMultiprocessors(value);
            };
        }
        return machine;
    }
}
