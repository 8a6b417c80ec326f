package dev.tensite.commands.cli;

import dev.tensite.TensorRuntime;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.ObservableModel;
import java.nio.file.Path;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one command needs of the framework around it. Closing it ends what the command has left running. */
public final class Host implements AutoCloseable {
    private final Framework framework;
    private final @Nullable Path shellFolder;
    private final Deque<Runnable> endings = new ConcurrentLinkedDeque<>();

    /** The host of a command that has the runtime to itself. */
    Host(Framework framework) {
        this(framework, null);
    }

    /** With the shell's working folder, the host of a command in a runtime that others use too. */
    Host(Framework framework, @Nullable Path shellFolder) {
        this.framework = framework;
        this.shellFolder = shellFolder;
    }

    public TensorRuntime runtime() {
        return framework.runtime();
    }

    ModelFormat format() {
        return framework.format();
    }

    Consumer<List<Path>> installer() {
        return framework::install;
    }

    String version() {
        return framework.version();
    }

    /** Starts a group of bundles that the launcher holds back, such as {@code shell}, and returns a service. */
    <T> T require(String group, Class<T> service) {
        return framework.require(group, service);
    }

    /** One of the services that Tensite's bundles offer each other. */
    <T> T service(Class<T> type) {
        return framework
                .find(type)
                .orElseThrow(() -> new UnsupportedException("no running bundle provides " + type.getName()));
    }

    /** Has SIGTERM and Ctrl-C run something in place of ending the process, where the process is the launcher's. */
    void onStopSignal(Runnable stop) {
        framework.onStopSignal(stop);
    }

    boolean isShell() {
        return shellFolder != null;
    }

    /** The file that a user means: in a shell, which may be another process, relative to the shell's folder. */
    public Path resolve(Path path) {
        return shellFolder == null ? path : shellFolder.resolve(path);
    }

    /** The models that are open in the runtime, whoever loaded them. */
    public List<ObservableModel> models() {
        return framework.models().list();
    }

    /** Runs something when the command ends, also if it fails or the process is stopped. The latest runs first. */
    void atEnd(Runnable ending) {
        endings.push(ending);
    }

    @Override
    public synchronized void close() {
        Runnable ending = endings.poll();
        if (ending != null) {
            try {
                ending.run();
            } finally {
                close();
            }
        }
    }
}
