package dev.tensite;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Loads models and reports on the sites that run them. Thread-safe.
 *
 * <p>In an OSGi host this is a service, and a consumer's models and listeners close when its bundle stops. Plain Java
 * gets one from {@code Tensite.start()}.
 *
 * <p>Loading throws {@link InvalidModelException} for a file that cannot be read or is no model, {@link
 * UnsupportedException}, naming all of them, for operators that Tensite lacks, and {@link SiteUnavailableException}
 * when the options name a site that is not there.
 */
@ProviderType
public interface TensorRuntime {
    default Model load(Path file) {
        return load(file, LoadOptions.defaults());
    }

    /** Loads a model file. Weights that it keeps in other files are found beside it. */
    Model load(Path file, LoadOptions options);

    default Model load(byte[] bytes) {
        return load(bytes, LoadOptions.defaults());
    }

    /** Loads a model from a copy of the bytes. */
    Model load(byte[] bytes, LoadOptions options);

    default Model load(InputStream stream) {
        return load(stream, LoadOptions.defaults());
    }

    /** Reads the stream to its end and leaves it open. */
    Model load(InputStream stream, LoadOptions options);

    default Model define(Formula formula) {
        return define(formula, LoadOptions.defaults());
    }

    /** Makes a model of tensor expressions. */
    Model define(Formula formula, LoadOptions options);

    /** A snapshot of all sites by name, absent ones included. */
    List<SiteStatus> sites();

    /** Ready if every site that is present is; degraded, with the causes, if one is out or none can serve. */
    Health health();

    /** A snapshot of the programs that are barred from a site. */
    List<Deopt> deopts();

    /** Tells the listener of events until the subscription is closed. */
    Subscription subscribe(RuntimeListener listener);

    /** The value of every setting, defaults included, by key. */
    Map<String, String> settings();

    /**
     * Changes settings; they hold when this returns.
     *
     * @throws BadRequestException for an unknown key or an unusable value, in which case nothing changes
     */
    void configure(Map<String, String> settings);

    /**
     * Returns one of the operator's services in {@code dev.tensite.admin}. An OSGi host can also reference them directly.
     * Ask again for each use: one that is kept belongs to the bundle that provided it, also after that was swapped.
     *
     * @throws UnsupportedException if the bundle that provides it is not running
     */
    <T> T service(Class<T> type);

    /** The registration of a listener. */
    @ProviderType
    interface Subscription extends AutoCloseable {
        @Override
        void close();
    }
}
