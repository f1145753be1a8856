//! Stepping a rope must not touch the heap, once it has the room that it needs.
#![allow(unsafe_code, reason = "an allocator cannot be written without it")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use huygens::rope::{Collider, Rig, Tube};
use huygens::{Grapple, Lamp, Rope, SpringyCurve};

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: both calls are passed on to the system's allocator as they stand.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_step_allocates_nothing() {
    let mut original = Rope::<3>::new([0.0; 3], [2.0, 0.0, 0.0], 40).unwrap();
    original.add_collider(Collider::sphere([0.0, -1.0, 0.0], 0.2).unwrap()).unwrap();
    original.add_load(5.0, 1.0).unwrap();
    let (saved, mut rope) = (original.save(), original);
    let counts = [(); 2].map(|()| {
        rope.restore(&saved).unwrap();
        let mut before = 0;
        for frame in 0..300 {
            let t = frame as f32 / 60.0;
            rope.pin(0, [(9.0 * t).sin(), 0.0, 0.0]);
            rope.move_load(0, t);
            rope.reel(1.5, 0.2);
            if frame == 200 {
                rope.cut(30);
            }
            before = if frame == 1 { ALLOCATIONS.get() } else { before };
            rope.step(1.0 / 60.0);
            assert!(rope.energy().is_finite() && rope.points().count() == 41);
        }
        ALLOCATIONS.get() - before
    });
    // A restored rope's own lists of contacts and of colliders near it start with no room.
    assert!(counts[1] <= 8 && counts[0] < 60, "{counts:?}");
}

#[test]
fn nor_does_a_rig_a_cable_a_tail_or_a_tube() {
    let (mut net, (mut tail, pose)) = (crate::rigs::net(5.0).0, crate::bones::tail(8));
    let mut cable = Rope::<3>::new([0.0; 3], [2.0, 0.0, 0.0], 20).unwrap();
    cable.set_bend_stiffness(0.2).unwrap();
    cable.clamp(0, [1.0, 0.0, 0.0]);
    let body = cable.add_body(1.0, [0.1; 3]).unwrap();
    cable.attach(20, body, [0.0, 0.1, 0.0]).unwrap();
    let mut tube = Tube::new(20, 6, 3).unwrap();
    let [mut positions, mut normals] = [(); 2].map(|()| vec![[0.0; 3]; tube.vertices()]);
    let mut before = 0;
    for frame in 0..30 {
        before = if frame == 3 { ALLOCATIONS.get() } else { before };
        let t = f64::from(frame) / 60.0;
        net.pin(0, [-1.5 + 0.1 * t, 0.0, -1.5]);
        net.step(1.0 / 60.0);
        tail.pose(crate::bones::hips([t, 0.0, 0.0], t), pose.iter().copied());
        tail.step(1.0 / 60.0);
        cable.clamp(0, [1.0, t as f32, 0.0]);
        cable.step(1.0 / 60.0);
        tube.trace(cable.points(), |link| cable.is_cut(link));
        assert!(tube.write(0.02_f32, &mut positions, &mut normals).is_ok());
    }
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn all_cross_threads_and_the_small_ones_are_plain_data() {
    fn shared<V: Clone + Send + Sync>() {}
    fn plain<V: Copy + Send + Sync>() {}
    shared::<(Rope<3>, Rig<3>, huygens::rope::Bones, Tube)>();
    plain::<(Lamp<3>, Grapple<3>, SpringyCurve<3>)>();
}
