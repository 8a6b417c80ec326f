package dev.tensite.admin;

import dev.tensite.TensorRuntime;
import java.nio.file.Path;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Changes the sites of a running runtime without losing a call. Installing a bundle runs its code with the rights of
 * this process.
 *
 * <p>A jar is installed beside the bundle that has its symbolic name, whatever their versions, and gets no calls until
 * it has been warmed and checked. Changes happen one at a time; a second waits for the first. One that throws {@link
 * RefusedException} has left the serving sites as they were.
 *
 * <p>A {@code name} is that of a site, or the symbolic name of a bundle; one that is neither gives {@link
 * dev.tensite.BadRequestException}. A bundle's sites always change together.
 */
@ProviderType
public interface Installer {
    /** Stages a jar and promotes it at once. */
    Installation install(Path jar);

    /** Starts, warms and checks a jar, and leaves it waiting. It takes the place of an earlier candidate of its bundle. */
    Installation stage(Path jar);

    /** The candidates that wait to be promoted or dropped. */
    List<Installation> staged();

    /** Lets a candidate serve, then drains and uninstalls the bundle that it replaces. */
    Installation promote(String name);

    /** Uninstalls a candidate. */
    void drop(String name);

    /** Installs, with every check, the jar that served before this one or before a removal. Repeat to go further back. */
    Installation rollBack(String name);

    /** Drains and uninstalls a bundle. The last site that can serve cannot be removed. */
    void remove(String name);

    /**
     * Starts a new generation of a site from the bundle that is running: its kernels are {@linkplain
     * dev.tensite.site.Recompile compiled afresh} and checked, and its deopts and measurements are dropped.
     */
    Installation recompile(String site);

    /**
     * Keeps the runtime in step with the jars in a folder until the subscription is closed: one that is copied in is
     * installed, one that is overwritten is swapped, and one that is deleted is removed, or gives way to the built-in
     * bundle that it replaced. Returns once the jars that are there now have been tried. Refusals are logged.
     */
    TensorRuntime.Subscription watch(Path folder);
}
