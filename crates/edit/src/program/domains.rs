//! The subjects of generated projects. No word is a keyword or a built-in of any of the languages.

/// Each list is words separated by spaces.
pub struct Domain {
    pub project: &'static str,
    pub entities: &'static str,
    /// Integer fields of the entities.
    pub amounts: &'static str,
    pub flags: &'static str,
    pub statuses: &'static str,
    /// What functions work out.
    pub measures: &'static str,
    pub qualifiers: &'static str,
}

pub const DOMAINS: [Domain; 8] = [
    Domain {
        project: "ledgerly",
        entities: "invoice payment refund account voucher transfer statement deposit",
        amounts: "amount_cents age_days line_count tax_cents attempts balance_cents term_months \
                  reminders",
        flags: "overdue disputed recurring exempt settled prepaid",
        statuses: "draft issued paid voided pending reversed",
        measures: "fee interest discount penalty rebate exposure surcharge credit",
        qualifiers: "late early annual monthly foreign domestic partial minimum deferred accrued \
                     blended gross net partner retail",
    },
    Domain {
        project: "freightway",
        entities: "shipment parcel pallet route carrier depot container manifest",
        amounts: "weight_grams distance_km stop_count volume_litres transit_days declared_value \
                  height_cm handovers",
        flags: "fragile insured chilled oversized tracked bonded",
        statuses: "booked loaded delivered returned held delayed",
        measures: "tariff delay capacity surcharge detour priority allowance cost",
        qualifiers: "express economy overnight coastal inland weekend bulk remote urban return \
                     customs fuel peak winter border",
    },
    Domain {
        project: "wardroom",
        entities: "patient visit referral bed shift sample clinic appointment",
        amounts: "wait_minutes age_years dose_mg stay_days pulse bed_count follow_ups distance_km",
        flags: "urgent fasting insured isolated discharged escorted",
        statuses: "waiting admitted reviewed cancelled triaged closed",
        measures: "risk workload backlog coverage copay urgency staffing turnover",
        qualifiers: "night weekend surgical routine acute elderly remote seasonal daily initial \
                     repeat senior junior theatre holiday",
    },
    Domain {
        project: "gridwatch",
        entities: "meter reading feeder turbine battery outage contract inverter",
        amounts: "load_watts voltage uptime_hours cycle_count peak_watts fault_count temperature \
                  charge_level",
        flags: "online metered islanded throttled certified exporting",
        statuses: "idle charging tripped retired standby running",
        measures: "demand loss reserve tariff output wear imbalance headroom",
        qualifiers: "peak solar winter summer hourly rural reactive thermal nightly backup \
                     offshore baseline planned spot export",
    },
    Domain {
        project: "shelfmark",
        entities: "product basket supplier bundle review warehouse coupon delivery",
        amounts: "price_cents stock_level unit_count rating shelf_days return_count lead_days \
                  view_count",
        flags: "featured seasonal perishable discounted reserved imported",
        statuses: "listed hidden ordered picked recalled cleared",
        measures: "markup shortfall discount demand shrinkage ranking turnover reward",
        qualifiers: "loyalty clearance weekly wholesale online outlet holiday launch regional \
                     member bulk flash student premium trade",
    },
    Domain {
        project: "buildyard",
        entities: "job runner artifact pipeline release snapshot worker deployment",
        amounts: "duration_secs queue_secs size_kb step_count failures cpu_millis memory_mb \
                  cache_hits",
        flags: "cached flaky pinned blocking signed preemptible",
        statuses: "queued running passed failed skipped expired",
        measures: "timeout backoff cost priority retention pressure latency footprint",
        qualifiers: "nightly canary cold warm shared dedicated hotfix staged parallel remote \
                     manual burst idle merge rollback",
    },
    Domain {
        project: "staybook",
        entities: "booking room guest property invoice tour listing voucher",
        amounts: "night_count rate_cents guest_count floor_area notice_days review_score \
                  deposit_cents bed_count",
        flags: "refundable accessible confirmed corporate upgraded catered",
        statuses: "requested confirmed arrived departed cancelled blocked",
        measures: "rate deposit commission occupancy penalty upgrade levy rebate",
        qualifiers: "weekend seasonal group family flexible advance midweek festival agency \
                     direct extended coastal winter loyalty city",
    },
    Domain {
        project: "fieldwise",
        entities: "plot harvest sensor herd silo orchard tractor greenhouse",
        amounts: "area_sqm moisture rainfall_mm crop_kg seed_count idle_days depth_cm frost_nights",
        flags: "irrigated organic leased fallow sheltered inspected",
        statuses: "sown growing ripe stored flooded resting",
        measures: "runoff subsidy ration dosage spoilage output drainage acreage",
        qualifiers: "spring autumn upland dry wet rotation nitrogen weekly early late cover \
                     winter valley pasture trial",
    },
];
