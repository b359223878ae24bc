//! What happened in a run, as a recording stores it: stretches of ticks that each begin at a keyframe.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use sandtable_model::limits;
use sandtable_rehearsal::{Line, Rehearsal, ViewEncoder, World};
use sandtable_runtime::{Numbering, Snapshot};
use serde::{Deserialize, Serialize};

/// A segment ends after so many ticks or bytes. The flight recorder would begin one of its own at 8 MB.
const SEGMENT_TICKS: usize = 2_048;
const SEGMENT_BYTES: usize = 4 << 20;
/// Past this a history takes no more ticks, so that its file can always be opened.
const MOST_BYTES: usize = limits::FILE_BYTES / 2;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct History {
    /// How many of the run's ticks it holds.
    pub ticks: u64,
    /// The [digest](digest_of) of the run's end.
    pub digest: String,
    /// Each is deflated, and in Base64. It has a [`Header`], a view's changes for each tick, and the runtime's flight bytes.
    pub segments: Vec<String>,
}

impl History {
    /// The tick and the digest of the first keyframe from a tick on, given the world that the run began in.
    pub fn digest_from(&self, tick: u64, mut world: Box<dyn World>) -> Option<(u64, String)> {
        for text in &self.segments {
            let Segment { header: Header { keyframe, .. }, views, .. } = Segment::read(text)?;
            if keyframe.tick() >= tick {
                return Some((keyframe.tick(), digest(&keyframe, world.shown())));
            }
            views.iter().all(|view| view.is_empty() || world.apply_view(view)).then_some(())?;
        }
        None
    }
}

/// A segment's first line.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub keyframe: Snapshot,
    pub numbering: Numbering,
    pub ticks: usize,
    /// What the world told of: the tick, the agent's name, and the words.
    pub story: Vec<(u64, String, String)>,
    /// What the event that ended the run says, if one did in the segment's last tick.
    pub outcome: Option<String>,
}

pub(super) struct Segment {
    pub header: Header,
    pub views: Vec<String>,
    pub flight: Vec<u8>,
}

impl Segment {
    pub fn read(text: &str) -> Option<Self> {
        let (deflated, mut bytes) = (BASE64_STANDARD.decode(text).ok()?, Vec::new());
        let mut inflated = DeflateDecoder::new(&deflated[..]).take(limits::FILE_BYTES as u64);
        inflated.read_to_end(&mut bytes).ok()?;
        let first = bytes.split(|byte| *byte == b'\n').next()?;
        let header: Header = serde_json::from_slice(first).ok()?;
        let mut parts: Vec<&[u8]> = bytes
            .splitn(header.ticks.min(SEGMENT_TICKS) + 2, |byte| *byte == b'\n')
            .skip(1)
            .collect();
        let flight = parts.pop()?.to_vec();
        let views = parts.into_iter().map(|line| String::from_utf8(line.to_vec()).ok());
        Some(Self { header, views: views.collect::<Option<_>>()?, flight })
    }
}

/// A fingerprint of the agents' states and of all that can be seen. The rest of a world is no promised format.
pub(super) fn digest_of(rehearsal: &Rehearsal) -> String {
    digest(&rehearsal.runtime.snapshot(), rehearsal.world.shown())
}

fn digest(snapshot: &Snapshot, world: &dyn World) -> String {
    let mut bytes = serde_json::to_vec(&snapshot.hashed()).expect("a snapshot is plain data");
    if let Some(mut encoder) = world.view_encoder() {
        encoder.write_changes(world, &mut bytes);
    }
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
}

/// Runs a rehearsal's ticks, and writes down what happens.
#[derive(Default)]
pub struct HistoryRecorder {
    history: History,
    bytes: usize,
    open: Option<Header>,
    views: Vec<u8>,
    encoder: Option<Box<dyn ViewEncoder>>,
}

impl HistoryRecorder {
    /// The same as [`Rehearsal::tick`].
    pub fn tick(&mut self, rehearsal: &mut Rehearsal) -> Vec<Line> {
        if self.bytes > MOST_BYTES {
            return rehearsal.tick();
        }
        let header = self.open.get_or_insert_with(|| {
            let runtime = &mut rehearsal.runtime;
            runtime.start_flight_recorder(f64::INFINITY, "");
            let (keyframe, numbering) = (runtime.snapshot(), Numbering::of(runtime.program()));
            Header { keyframe, numbering, ticks: 0, story: Vec::new(), outcome: None }
        });
        let mut lines = rehearsal.decide(None);
        let told = rehearsal.step_world();
        header.story.extend(told.iter().map(|it| (it.tick, it.agent.clone(), it.text.clone())));
        header.ticks += 1;
        lines.extend(told);

        let world = rehearsal.world.shown();
        self.encoder = self.encoder.take().or_else(|| world.view_encoder());
        self.encoder.iter_mut().for_each(|it| it.write_changes(world, &mut self.views));
        self.views.push(b'\n');
        let flight_bytes = rehearsal.runtime.flight_segment().map_or(0, |(count, _)| count);
        if header.ticks == SEGMENT_TICKS || flight_bytes + self.views.len() > SEGMENT_BYTES {
            self.end_segment(rehearsal);
        }
        lines
    }

    /// Must come before the author changes the runtime, since the flight recorder is not told of that.
    pub(super) fn end_segment(&mut self, rehearsal: &mut Rehearsal) {
        let Some(header) = self.open.take() else { return };
        let header = Header { outcome: rehearsal.outcome().map(str::to_owned), ..header };
        let mut bytes = serde_json::to_vec(&header).expect("a header is plain data");
        bytes.push(b'\n');
        bytes.append(&mut self.views);
        if let Some((_, append)) = rehearsal.runtime.flight_segment() {
            append(&mut bytes);
        }
        rehearsal.runtime.stop_flight_recorder();
        let mut deflating = DeflateEncoder::new(Vec::new(), Compression::fast());
        let deflated = deflating.write_all(&bytes).and_then(|()| deflating.finish());
        let text = BASE64_STANDARD.encode(deflated.expect("memory takes any bytes"));
        self.bytes += text.len();
        self.history.ticks += header.ticks as u64;
        self.history.segments.push(text);
    }

    pub(super) fn finish(mut self, rehearsal: &mut Rehearsal) -> History {
        self.end_segment(rehearsal);
        History { digest: digest_of(rehearsal), ..self.history }
    }
}
