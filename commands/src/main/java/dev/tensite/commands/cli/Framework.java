package dev.tensite.commands.cli;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import dev.tensite.UnsupportedException;
import dev.tensite.core.model.ModelFormat;
import dev.tensite.core.model.OpenModels;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;

/** The services that commands use, and through them the launcher's abilities where there is a launcher. */
record Framework(TensorRuntime runtime, ModelFormat format, OpenModels models, BundleContext context) {
    String version() {
        return context.getBundle().getVersion().toString().replace(".SNAPSHOT", "-SNAPSHOT");
    }

    void install(List<Path> jars) {
        this.<List<Path>>launcher("installer")
                .orElseThrow(() -> new BadRequestException(
                        "--bundle needs Tensite's launcher; in this framework, install it directly"))
                .accept(jars);
    }

    <T> T require(String group, Class<T> type) {
        this.<String>launcher("groups").ifPresent(starter -> starter.accept(group));
        return find(type)
                .orElseThrow(() ->
                        new UnsupportedException("Tensite's " + group + " bundle is not running in this framework"));
    }

    void onStopSignal(Runnable stop) {
        this.<Runnable>launcher("signals").ifPresent(signals -> signals.accept(stop));
    }

    <T> Optional<T> find(Class<T> type) {
        return Optional.ofNullable(context.getServiceReference(type)).map(context::getService);
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The role says what the consumer takes.
    private <T> Optional<Consumer<T>> launcher(String role) {
        try {
            return context.getServiceReferences(Consumer.class, "(dev.tensite.role=" + role + ")").stream()
                    .findFirst()
                    .map(reference -> (Consumer<T>) context.getService(reference));
        } catch (InvalidSyntaxException e) {
            throw new IllegalArgumentException(role, e);
        }
    }
}
