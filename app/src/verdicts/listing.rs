//! Which rows the list holds, and in what order. Nothing moves or leaves while the pointer is on it.

use leptos::prelude::*;
use leptos::server_fn::codec::Json;
use serde::{Deserialize, Serialize};

use super::Filter;
use crate::handle::{PAGE_ROWS, PanelError, Row, RowId};
use crate::live::{Live, LoadState};

/// The most rows that are fetched only because they are on screen.
const MAX_KEPT: usize = 100;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    pub filter: Filter,
    pub rows: Vec<Row>,
    /// Those of `shown` that no longer belong to `rows`.
    pub left: Vec<Row>,
    pub unreadable: Vec<RowId>,
    /// The `before` of the next page, if there is one.
    pub older: Option<RowId>,
}

/// The page that a filter shows. Stalls are rare, so the unfiltered list pins those that need the user on top of its
/// first page. A row that the user has `acted` on stays listed, though it no longer matches.
#[server(endpoint = "listing", input = Json)]
async fn get_listing(filter: Filter, acted: Vec<RowId>, shown: Vec<RowId>) -> Result<Listing, PanelError> {
    let guard = crate::api::guard()?;
    let crate::handle::Page { mut rows, older, unreadable } = guard.verdicts(filter.query()).await?;
    let mut pinned = if filter.newest() == Filter::default() { guard.attention().await? } else { Vec::new() };
    pinned.truncate(PAGE_ROWS);
    rows.retain(|row| pinned.iter().all(|first| first.id != row.id));
    if !filter.pages.is_empty() {
        pinned.clear();
    }

    let is_missing = |id: &RowId| pinned.iter().chain(&rows).all(|row| row.id != *id);
    let missing: std::collections::BTreeSet<_> = acted.iter().chain(&shown).copied().filter(is_missing).collect();
    let missing = guard.rows(missing.into_iter().take(2 * MAX_KEPT).collect()).await?;
    let (staying, left): (Vec<_>, _) = missing.into_iter().partition(|row| acted.contains(&row.id));
    let group = if filter == Filter::default() { &mut pinned } else { &mut rows };
    group.extend(staying);
    group.sort_by_key(|row| std::cmp::Reverse(row.id));
    Ok(Listing { filter, rows: [pinned, rows].concat(), left, unreadable, older })
}

#[derive(Clone, Copy)]
pub struct List {
    pub listing: Memo<Listing>,
    pub state: LoadState,
    pub is_pointed_at: RwSignal<bool>,
    order: Memo<(Filter, Vec<RowId>)>,
    kept: StoredValue<Kept>,
}

#[derive(Clone, Default)]
struct Kept {
    /// What the others were kept under. Another filter starts afresh.
    filter: Filter,
    acted: Vec<RowId>,
    shown: Vec<RowId>,
}

impl List {
    pub fn new(filter: Memo<Filter>) -> Self {
        let (is_pointed_at, kept) = (RwSignal::new(false), StoredValue::new(Kept::default()));
        let request = move || {
            if kept.read_value().filter != filter.get() {
                kept.set_value(Kept { filter: filter.get(), ..Kept::default() });
            }
            let Kept { filter, acted, shown } = kept.get_value();
            (filter, acted, if is_pointed_at.get_untracked() { shown } else { Vec::new() })
        };
        let live = Live::new(request, |(filter, acted, shown)| get_listing(filter, acted, shown));
        let order = Memo::new(move |last: Option<&(Filter, Vec<RowId>)>| {
            let listing = live.value.read();
            let held = last.filter(|(filter, _)| *filter == listing.filter).map_or(&[][..], |(_, ids)| ids);
            let ids = arrange(&listing, if is_pointed_at.get() { held } else { &[] });
            kept.write_value().shown = ids.iter().take(MAX_KEPT).copied().collect();
            (listing.filter.clone(), ids)
        });
        Self { listing: live.value, state: live.state, is_pointed_at, order, kept }
    }

    pub fn rows(self) -> Vec<Row> {
        self.order.read().1.iter().filter_map(|&id| self.row(id)).collect()
    }

    pub fn row(self, id: RowId) -> Option<Row> {
        let listing = self.listing.read();
        listing.rows.iter().chain(&listing.left).find(|row| row.id == id).cloned()
    }

    /// Whether the pointer keeps rows from their places.
    pub fn is_held_back(self) -> bool {
        // The listing is read first: Leptos loses its change if checking an unchanged `order` is what refreshes it.
        !self.listing.read().rows.iter().map(|row| &row.id).eq(&self.order.read().1)
    }

    /// Keeps a row listed, unless it is so recent that it stays on the first page anyway.
    pub fn note_action(self, id: RowId) {
        let listing = self.listing.read_untracked();
        let newer = listing.rows.iter().filter(|row| row.id > id).count();
        if listing.filter == Filter::default() && newer < PAGE_ROWS / 2 {
            return;
        }
        let acted = &mut self.kept.write_value().acted;
        acted.insert(0, id);
        acted.truncate(MAX_KEPT);
    }
}

/// The `held` rows in their order, then the rest in the listing's.
fn arrange(listing: &Listing, held: &[RowId]) -> Vec<RowId> {
    let is_kept = |id: &RowId| listing.rows.iter().chain(&listing.left).any(|row| row.id == *id);
    let others = listing.rows.iter().map(|row| row.id).filter(|id| !held.contains(id));
    held.iter().copied().filter(is_kept).chain(others).collect()
}
