package org.ciranda.monitor;

import com.formdev.flatlaf.FlatDarkLaf;
import com.formdev.flatlaf.FlatLaf;
import com.formdev.flatlaf.FlatLightLaf;

/** The two looks. Their colours are in the properties files of this package. */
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
