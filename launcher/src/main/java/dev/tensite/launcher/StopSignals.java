package dev.tensite.launcher;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * Lets a command finish its work on SIGTERM or Ctrl-C while every bundle still runs. A shutdown hook cannot do that,
 * since the framework stops beside it. The JDK's only API for signals cannot be named in source without a warning that
 * nothing suppresses, hence the reflection.
 */
final class StopSignals {
    /** What a shell reports for a process that a signal ended, before the signal's number is added. */
    private static final int SIGNALLED = 128;

    private final Runnable stop;
    private final AtomicBoolean stopping = new AtomicBoolean();

    private StopSignals(Runnable stop) {
        this.stop = stop;
    }

    /** Runs {@code stop} at the first signal. A second one ends the process at once. */
    static void divertTo(Runnable stop) {
        StopSignals signals = new StopSignals(stop);
        try {
            Class<?> signalType = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Method handle = signalType.getMethod("handle", signalType, handlerType);
            MethodHandle receive = MethodHandles.lookup()
                    .unreflect(StopSignals.class.getDeclaredMethod("receive", int.class))
                    .bindTo(signals);
            MethodHandle number = MethodHandles.lookup().unreflect(signalType.getMethod("getNumber"));
            Object handler = MethodHandleProxies.asInterfaceInstance(
                    handlerType, MethodHandles.filterArguments(receive, 0, number));
            for (String name : List.of("TERM", "INT")) {
                handle.invoke(null, signalType.getConstructor(String.class).newInstance(name), handler);
            }
        } catch (ReflectiveOperationException failure) {
            LoggerFactory.getLogger(StopSignals.class)
                    .warn("signals cannot be caught ({}), so a stop may cut requests short", Causes.describe(failure));
        }
    }

    void receive(int signal) {
        if (stopping.getAndSet(true)) {
            // Shutdown hooks would wait for the work that the operator has just given up on.
            Runtime.getRuntime().halt(SIGNALLED + signal);
        }
        stop.run();
    }
}
