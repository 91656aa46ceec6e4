package org.ciranda.internal.keeper;

import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/** One node's leases, oldest first. Each is its own link, so that joining and leaving cost no lookup and no object. */
final class LeaseList extends AbstractCollection<Lease> {
    private @Nullable Lease first;
    private @Nullable Lease last;
    private int size;

    void link(Lease lease) {
        lease.previous = last;
        if (last == null) {
            first = lease;
        } else {
            last.next = lease;
        }
        last = lease;
        size++;
    }

    void unlink(Lease lease) {
        if (lease.previous == null) {
            first = lease.next;
        } else {
            lease.previous.next = lease.next;
        }
        if (lease.next == null) {
            last = lease.previous;
        } else {
            lease.next.previous = lease.previous;
        }
        lease.previous = null;
        lease.next = null;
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
                coming = lease.next;
                return lease;
            }
        };
    }
}
