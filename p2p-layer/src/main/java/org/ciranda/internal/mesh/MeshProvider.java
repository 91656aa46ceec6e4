package org.ciranda.internal.mesh;

import java.util.random.RandomGenerator;
import org.ciranda.comm.Messenger;
import org.ciranda.p2p.Overlay;

/** Offers the mesh under the name {@code mesh}. */
public final class MeshProvider implements Overlay.Provider {
    @Override
    public String name() {
        return "mesh";
    }

    @Override
    public Overlay open(Messenger messenger, RandomGenerator random) {
        return new Mesh(messenger, random);
    }
}
