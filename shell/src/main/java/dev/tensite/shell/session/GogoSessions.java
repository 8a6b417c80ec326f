package dev.tensite.shell.session;

import dev.tensite.shell.scope.TensiteScope;
import java.nio.file.Path;
import org.apache.felix.service.command.CommandProcessor;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Opens sessions in this framework's Gogo. */
@Component(service = Sessions.class)
public final class GogoSessions implements Sessions {
    private final CommandProcessor processor;
    private final TensiteScope scope;

    @Activate
    public GogoSessions(@Reference CommandProcessor processor, @Reference TensiteScope scope) {
        this.processor = processor;
        this.scope = scope;
    }

    @Override
    public Session open(Path folder, String site) {
        return new GogoSession(processor, scope, folder, site);
    }
}
