package org.ciranda.internal.keeper;

import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** One node's leases, oldest first. Each is its own link, so that joining and leaving cost no lookup and no object. */
final class LeaseList extends AbstractCollection<Lease> {
    /** A lease's place in its list. */
    abstract static class Element {
        private @Nullable Lease previous;
        private @Nullable Lease next;
    }

    private @Nullable Lease first;
    private @Nullable Lease last;
    private int size;

    void link(Lease lease) {
        links(lease).previous = last;
        if (last == null) {
            first = lease;
        } else {
            links(last).next = lease;
        }
        last = lease;
        size++;
    }

    void unlink(Lease lease) {
        Lease previous = links(lease).previous;
        Lease next = links(lease).next;
        if (previous == null) {
            first = next;
        } else {
            links(previous).next = next;
        }
        if (next == null) {
            last = previous;
        } else {
            links(next).previous = previous;
        }
        links(lease).previous = null;
        links(lease).next = null;
        size--;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Iterator<Lease> iterator() {
        return new Iterator<>() {
            private @Nullable Lease coming = first;

            @Override
            public boolean hasNext() {
                return coming != null;
            }

            @Override
            public Lease next() {
                Lease lease = coming;
                if (lease == null) {
                    throw new NoSuchElementException();
                }
                coming = links(lease).next;
                return lease;
            }
        };
    }

    private static Element links(Element lease) {
        return lease;
    }
}
