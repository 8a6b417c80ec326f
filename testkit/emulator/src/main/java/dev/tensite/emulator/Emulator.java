package dev.tensite.emulator;

import dev.tensite.emulator.library.Call;
import dev.tensite.emulator.library.Library;
import java.util.List;

/**
 * An emulated CUDA driver under JCuda's real natives. Start it before the process first uses CUDA. Each one is a fresh
 * driver, as in a new process, and only one can run at a time. Its devices are named "Tensite emulator", by which a site
 * knows that its timings are not physical.
 */
public final class Emulator implements AutoCloseable {
    private final Object lock = new Object();
    private final Driver driver;
    private final Library library;

    private Emulator(Machine machine) {
        driver = new Driver(machine, new Faults(lock));
        library = new Library(this::handle);
    }

    public static Emulator start() {
        return start(Machine.standard());
    }

    public static Emulator start(Machine machine) {
        return new Emulator(machine);
    }

    public Faults faults() {
        return driver.faults;
    }

    public Counters counters() {
        synchronized (lock) {
            return driver.ledger.counters();
        }
    }

    /** How often a function was called, named without a suffix such as {@code _v2}. */
    public long calls(String function) {
        synchronized (lock) {
            return driver.ledger.calls.getOrDefault(function, 0L);
        }
    }

    public Resources resources() {
        synchronized (lock) {
            return driver.resources();
        }
    }

    /** The first thousand misuses of the driver and faults of kernels, in words. A correct program has none. */
    public List<String> violations() {
        synchronized (lock) {
            return List.copyOf(driver.ledger.violations);
        }
    }

    /** Disconnects the library, whose functions then report that there is no device, and frees all memory. */
    @Override
    public void close() {
        library.close();
        synchronized (lock) {
            driver.shutDown();
        }
    }

    private int handle(Call call) {
        synchronized (lock) {
            return driver.handle(call).code();
        }
    }
}
