package dev.tensite.emulator.interpreter;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.util.Objects;

/**
 * Applies a {@link Scalar} to many threads. The JIT profiles a call site per class, so one loop shared by all
 * instructions would make an indirect call for each thread. Each kind of scalar therefore gets its own copy of the
 * loop's class, in which it is inlined.
 */
abstract class Loop {
    private static final ClassValue<Class<?>> COPIES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> scalar) {
            try (InputStream template = Loop.class.getResourceAsStream("LoopTemplate.class")) {
                byte[] bytes = Objects.requireNonNull(template).readAllBytes();
                return MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass();
            } catch (IOException | IllegalAccessException e) {
                throw new IllegalStateException("cannot copy the interpreter's loop", e);
            }
        }
    };

    static Loop over(Scalar scalar) {
        try {
            return (Loop) COPIES.get(scalar.getClass())
                    .getDeclaredConstructor(Scalar.class)
                    .newInstance(scalar);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot make the interpreter's loop", e);
        }
    }

    abstract void apply(long[] result, long[] a, long[] b, long[] c, int[] runs);
}
