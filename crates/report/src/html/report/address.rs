//! The addresses of the report's views. `script/address.js` reads them.

/// The task list, under these filters.
pub fn tasks(filters: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    format!("#/tasks?{}", query.extend_pairs(filters).finish())
}

pub fn run(letter: &str) -> String {
    format!("#/run/{letter}")
}
