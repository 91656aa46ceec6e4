package org.ciranda.monitor;

import com.formdev.flatlaf.FlatDarkLaf;
import com.formdev.flatlaf.FlatLaf;
import com.formdev.flatlaf.FlatLightLaf;

/** The light and the dark theme. Their colours are in this package's properties files. */
enum MonitorTheme {
    LIGHT,
    DARK;

    static {
        FlatLaf.registerCustomDefaultsSource("org.ciranda.monitor", MonitorTheme.class.getClassLoader());
    }

    void install() {
        FlatLaf.setup(this == DARK ? new FlatDarkLaf() : new FlatLightLaf());
        FlatLaf.updateUI();
    }
}
