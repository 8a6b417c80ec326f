package dev.tensite.admin;

import dev.tensite.BadRequestException;
import dev.tensite.TensorRuntime;
import java.nio.file.Path;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Offers the shell to {@code tensite shell --connect}. Whoever connects can install bundles, and so run any code with
 * the rights of this process.
 */
@ProviderType
public interface Control {
    /**
     * Listens on a Unix socket that only this process's user can open, until the subscription or the runtime is closed;
     * the socket's file is then removed. A socket on which nobody listens any more is replaced.
     *
     * @throws BadRequestException if the path is a live socket or any other file, or cannot hold a socket
     */
    TensorRuntime.Subscription open(Path socket);
}
