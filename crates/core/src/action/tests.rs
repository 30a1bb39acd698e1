use super::vocabulary::BUILT_IN;
use super::vocabulary::file::File;
use super::*;

#[test]
fn every_example_in_the_built_in_vocabulary_holds() {
    let vocabulary = Vocabulary::built_in();
    let files = BUILT_IN.iter().map(|source| toml::from_str::<File>(source).unwrap());
    let broken = files.flat_map(|file| file.broken_examples(&vocabulary));
    assert_eq!(broken.map(|error| error.to_string()).collect::<Vec<_>>(), [""; 0]);
}
