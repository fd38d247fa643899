//! Lets several copies of one network share the long loops of one call, though they share no memory.
//!
//! Every member runs the whole call. At the first loop that has parts left, it does the part that it
//! claimed, and stops. The parcels are handed round, and once a loop has them all, a run passes it at no
//! cost and gets to the next. A part depends only on its number, so the result is that of one copy.

use crate::error::Result;
use crate::memory::bytes_in_use;
use crate::progress::Progress;
use crate::random::mix;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// A loop of fewer steps takes less time than handing it round.
const LEAST_SHARED_WORK: f64 = 1e7;
/// Each member needs as much memory as one copy alone, so work that takes more than this is not shared.
const MOST_SHARED_BYTES: f64 = 1e9;

/// What one part of a loop made.
#[derive(Default, PartialEq, Debug)]
pub(crate) struct Parcel {
    pub wholes: Vec<u32>,
    pub singles: Vec<f32>,
    pub doubles: Vec<f64>,
}

/// Which loop a parcel is from, and which part.
type Address = [u64; 2];

fn append<T: bytemuck::Pod>(bytes: &mut Vec<u8>, values: &[T]) {
    bytes.extend((values.len() as u32).to_le_bytes());
    bytes.extend_from_slice(bytemuck::cast_slice(values));
}

fn take<T: bytemuck::Pod>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let count = u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?) as usize;
    let own = bytes.split_off(..count.checked_mul(size_of::<T>())?)?;
    let mut values = vec![T::zeroed(); count];
    bytemuck::cast_slice_mut(&mut values).copy_from_slice(own);
    Some(values)
}

impl Parcel {
    fn pack(&self, address: Address) -> Vec<u8> {
        let mut bytes = Vec::new();
        append(&mut bytes, &address);
        append(&mut bytes, &self.wholes);
        append(&mut bytes, &self.singles);
        append(&mut bytes, &self.doubles);
        bytes
    }

    fn unpack(mut packed: &[u8]) -> Option<(Address, Self)> {
        let bytes = &mut packed;
        let address = take(bytes)?.try_into().ok()?;
        let parcel = Self {
            wholes: take(bytes)?,
            singles: take(bytes)?,
            doubles: take(bytes)?,
        };
        Some((address, parcel))
    }
}

/// What one copy knows of a call that is shared.
pub struct Crew {
    /// The most members that it will have.
    size: usize,
    /// The part that the next run is to do. Without one, it does all that is left by itself.
    claim: Cell<Option<usize>>,
    parcels: RefCell<foldhash::HashMap<Address, Rc<Parcel>>>,
    /// This member's part, once the call has stopped for the others.
    outgoing: RefCell<Option<Vec<u8>>>,
    on_sharing: Box<dyn Fn(usize)>,
}

impl Crew {
    /// `on_sharing(parts)` is told when a run reaches a loop to share, which is the time to start the others.
    pub fn new(size: usize, on_sharing: impl Fn(usize) + 'static) -> Self {
        Self {
            size,
            claim: Cell::default(),
            parcels: RefCell::default(),
            outgoing: RefCell::default(),
            on_sharing: Box::new(on_sharing),
        }
    }

    /// Says which part of the first unfinished loop the next run is to do. The leader starts each loop with 0.
    pub fn claim(&self, part: Option<usize>) {
        self.claim.set(part);
    }

    /// If the last run stopped at a loop: this member's parcel, for the others to [`Self::receive`].
    /// It is empty if the member had nothing to do.
    pub fn take_parcel(&self) -> Option<Vec<u8>> {
        self.outgoing.take()
    }

    fn stop<T>(&self, packed: Vec<u8>) -> Result<T> {
        self.outgoing.replace(Some(packed));
        fail!(Cancelled, "The call is waiting for other workers.");
    }

    pub fn receive(&self, packed: &[u8]) {
        if let Some((address, parcel)) = Parcel::unpack(packed) {
            self.parcels.borrow_mut().insert(address, Rc::new(parcel));
        }
    }

    fn run(
        &self,
        key: u64,
        task: &Loop,
        progress: &Progress,
        part: &mut Part,
    ) -> Result<Vec<Rc<Parcel>>> {
        let address = |number: usize| [key, number as u64];
        let known = |number: usize| self.parcels.borrow().get(&address(number)).cloned();
        let mut get = |number: usize| -> Result<Rc<Parcel>> {
            if let Some(parcel) = known(number) {
                return Ok(parcel);
            }
            let parcel = Rc::new(part(number, &progress.alone().step(number, task.parts))?);
            self.parcels
                .borrow_mut()
                .insert(address(number), parcel.clone());
            Ok(parcel)
        };
        let is_worth_sharing = task.parts > 1 && task.work >= LEAST_SHARED_WORK;
        let is_unfinished = (0..task.parts).any(|number| known(number).is_none());
        // If the leader is back at a loop, some member failed, and it makes up for that alone.
        let leader_declines = known(0).is_some() || bytes_in_use() > MOST_SHARED_BYTES;
        let claim = self
            .claim
            .get()
            .filter(|&number| number > 0 || !leader_declines);
        let Some(number) = claim.filter(|_| is_worth_sharing && is_unfinished) else {
            return (0..task.parts).map(get).collect();
        };
        (self.on_sharing)(task.parts);
        if number >= task.parts {
            return self.stop(Vec::new());
        }
        self.stop(get(number)?.pack(address(number)))
    }
}

type Part<'a> = dyn FnMut(usize, &Progress) -> Result<Parcel> + 'a;

/// A loop whose parts can be done anywhere.
pub(crate) struct Loop<'a> {
    /// With its caller's line and its path in the progress bar, these must tell it from every other loop of the call.
    pub inputs: &'a [u32],
    pub parts: usize,
    /// Roughly how many steps all parts take.
    pub work: f64,
}

impl Progress {
    /// Into how many parts to cut a loop whose result does not depend on that.
    pub(crate) fn parts(&self) -> usize {
        self.crew().map_or(1, |crew| crew.size)
    }

    /// For work that takes about `bytes` in each member.
    pub(crate) fn needing(&self, bytes: f64) -> Self {
        if bytes > MOST_SHARED_BYTES {
            self.alone()
        } else {
            self.clone()
        }
    }

    /// The parcel of each part of a loop, in order.
    #[track_caller]
    pub(crate) fn share(&self, task: Loop, part: &mut Part) -> Result<Vec<Rc<Parcel>>> {
        let Some(crew) = self.crew() else {
            let alone = |number: usize| part(number, &self.step(number, task.parts)).map(Rc::new);
            return (0..task.parts).map(alone).collect();
        };
        let mut key = mix(self.path ^ u64::from(std::panic::Location::caller().line()));
        for &input in task.inputs {
            key = mix(key ^ u64::from(input));
        }
        crew.run(key, &task, self, part)
    }
}

#[test]
fn two_members_do_each_part_once_and_agree_with_one() {
    let done = RefCell::new(Vec::new());
    let call = |progress: &Progress| -> Result<u32> {
        let mut total = 1;
        for _ in 0..2 {
            let task = Loop {
                inputs: &[total],
                parts: 2,
                work: LEAST_SHARED_WORK,
            };
            let parcels = progress.share(task, &mut |part, _| {
                done.borrow_mut().push((total, part));
                Ok(Parcel {
                    wholes: vec![total * (part as u32 + 4)],
                    ..Parcel::default()
                })
            })?;
            total = parcels.iter().map(|parcel| parcel.wholes[0]).sum();
        }
        Ok(total)
    };
    let crews = [0, 1].map(|member| {
        let crew = Rc::new(Crew::new(2, |_| {}));
        crew.claim(Some(member));
        crew
    });
    let run = |member: usize| call(&Progress::default().with_crew(crews[member].clone()));
    for _ in 0..2 {
        assert!(run(0).is_err() && run(1).is_err());
        crews[0].receive(&crews[1].take_parcel().unwrap());
        crews[1].receive(&crews[0].take_parcel().unwrap());
    }
    assert_eq!((run(0).unwrap(), done.borrow().len()), (81, 4));
    assert_eq!(call(&Progress::default()).unwrap(), 81);

    let deserted = Rc::new(Crew::new(2, |_| {}));
    deserted.claim(Some(0));
    let run = || call(&Progress::default().with_crew(deserted.clone())).ok();
    assert_eq!([run(), run(), run()], [None, None, Some(81)]);
}
