package dev.tensite.core.osgi;

import dev.tensite.TensiteException;
import dev.tensite.core.settings.Configurable;
import dev.tensite.core.settings.Settings;
import java.io.IOException;
import java.util.Collections;
import java.util.Dictionary;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.osgi.framework.FrameworkUtil;
import org.osgi.service.cm.Configuration;
import org.osgi.service.cm.ConfigurationAdmin;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Modified;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Keeps the settings in Configuration Admin, so that a change through either side shows on both. */
@Component(service = Settings.class, immediate = true, configurationPid = Settings.PID)
public final class SettingsComponent extends Settings {
    /** Lets any bundle's configuration through, whoever created it. */
    private static final String ANY_LOCATION = "?";

    private final ConfigurationAdmin admin;

    @Activate
    public SettingsComponent(@Reference ConfigurationAdmin admin) {
        this.admin = admin;
        modified();
    }

    /** Reads the configuration afresh, since a notification can arrive after a newer change. */
    @Modified
    synchronized void modified() {
        Map<String, String> values = new HashMap<>();
        try {
            Dictionary<String, Object> properties = configuration().getProperties();
            for (String key : properties == null ? List.<String>of() : Collections.list(properties.keys())) {
                if (!key.startsWith("service.")) {
                    values.put(
                            key,
                            String.valueOf(Objects.requireNonNull(properties).get(key)));
                }
            }
        } catch (IOException e) {
            throw new TensiteException("cannot read the settings: " + e, e);
        }
        replace(values);
    }

    @Override
    protected void store(Map<String, String> values) {
        try {
            configuration().update(FrameworkUtil.asDictionary(values));
        } catch (IOException e) {
            throw new TensiteException("cannot store the settings: " + e, e);
        }
    }

    private Configuration configuration() throws IOException {
        return admin.getConfiguration(PID, ANY_LOCATION);
    }

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    void addConfigurable(Configurable target) {
        add(target);
    }

    void removeConfigurable(Configurable target) {
        remove(target);
    }
}
