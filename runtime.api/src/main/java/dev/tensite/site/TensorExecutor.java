package dev.tensite.site;

import dev.tensite.BadRequestException;
import dev.tensite.CancelledException;
import dev.tensite.Tensor;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Constant;
import dev.tensite.program.Program;
import dev.tensite.program.Scope;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A place that computes. Every site registers this service; each registration is one generation of the site.
 *
 * <p>A site says what it can run, never what it should. All methods may be called from many threads at once. Failures
 * are typed, because policy depends on them: {@link BadRequestException} and {@link CancelledException} fail the call
 * and nothing else, {@link UnsupportedException} declines the program, and a {@link SiteException} blames the site.
 * Anything else counts as a plain {@code SiteException}.
 *
 * <p>This interface grows only by default methods.
 */
@ConsumerType
public interface TensorExecutor {
    /** Describes the site as it is now. Only the health may change during a generation. Must be quick. */
    SiteCard card();

    /** By default, a site supports the programs whose operations its card lists. */
    default Support supports(Program program) {
        return Support.byOperations(program, card().operations());
    }

    /**
     * Makes a program ready to run. This happens for every new input shape, so it should be cheap: work on weights
     * belongs in a cache keyed by {@link Constant}.
     */
    Executable prepare(Program program, PrepareOptions options);

    /** Prepares and runs in one step. */
    default List<Tensor> execute(Request request) {
        try (Executable executable = prepare(request.program(), request.options())) {
            return executable.run(request.inputs(), request.context());
        }
    }

    /** Waits for all accepted work, and tells what was accepted since the last flush. */
    default Evidence flush() {
        return Evidence.none();
    }

    /** Frees what the site keeps for the constants of a scope. No executable that uses them runs afterwards. */
    default void release(Scope scope) {}

    /** Looks up an optional ability, such as {@link WarmUp}. By default, those that the site itself implements. */
    default <T> Optional<T> capability(Class<T> type) {
        return type.isInstance(this) ? Optional.of(type.cast(this)) : Optional.empty();
    }
}
