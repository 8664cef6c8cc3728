//! Runs a registry's recipes on demand, and keeps their files in the cache or else in memory.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::thread;

use rccars_formats::{AssetPath, Error, FileReader, Install, Result, Source};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::cache::Cache;
use super::registry::Recipe;
use super::{Generation, Progress, Registry};

/// Each running recipe has a pool of its own, so this bounds the threads on a large machine.
const MOST_THREADS: usize = 16;

/// What a running recipe can ask for.
pub struct Job<'a> {
    generated: &'a Generated,
    file: &'a str,
    install: OnceLock<Install>,
}

impl Job<'_> {
    /// The other generated files, over the install that they are laid on if there is one. A recipe
    /// must not need its own files.
    pub fn install(&self) -> &Install {
        self.install.get_or_init(|| match &self.generated.0.base {
            Some(base) => base.clone().with_source(self.generated.clone()),
            None => Install::from_source(self.generated.clone()),
        })
    }

    /// See [`Generation::draft`].
    pub(crate) fn is_draft(&self) -> bool {
        self.generated.0.is_draft
    }

    /// Says what share of the work is done, 0 to 1.
    pub fn report(&self, done: f32) {
        self.generated.0.progress.advance(self.file, done);
    }
}

/// A recipe's files, or why it failed.
type Outcome = Result<Vec<Vec<u8>>>;

struct Shared {
    /// For each path, its recipe and its place among that recipe's files.
    index: BTreeMap<AssetPath, (usize, usize)>,
    recipes: Vec<(Recipe, Mutex<Memo>)>,
    /// The install under the files of a mod.
    base: Option<Install>,
    cache: Option<Cache>,
    progress: Progress,
    is_draft: bool,
}

/// What is known of a recipe.
#[derive(Default)]
struct Memo {
    key: Option<u64>,
    /// Its outcome, if it has run and the cache has not taken that.
    outcome: Option<Outcome>,
}

#[derive(Clone)]
struct Generated(Arc<Shared>);

impl Registry {
    /// An install that generates these files as they are read. They are cached by name, so
    /// `version` must change whenever a recipe does.
    pub fn into_install(self, generation: &Generation, version: &'static str) -> Install {
        Install::from_source(self.into_source(None, generation, "demo-", version))
    }

    /// `base` with these files over it. Only those with a key are cached.
    pub(crate) fn lay_over(self, base: Install, generation: &Generation) -> Install {
        let source = self.into_source(
            Some(base.clone()),
            generation,
            "mods-",
            env!("CONTENT_VERSION"),
        );
        base.with_source(source)
    }

    fn into_source(
        self,
        base: Option<Install>,
        generation: &Generation,
        prefix: &'static str,
        version: &'static str,
    ) -> Generated {
        let mut index = BTreeMap::new();
        for (number, recipe) in self.recipes.iter().enumerate() {
            for (place, path) in recipe.paths.iter().enumerate() {
                index.insert(path.clone(), (number, place));
            }
        }
        Generated(Arc::new(Shared {
            index,
            recipes: self
                .recipes
                .into_iter()
                .map(|recipe| (recipe, Mutex::default()))
                .collect(),
            base,
            cache: generation
                .cache_folder
                .as_deref()
                .map(|root| Cache::new(root, prefix, version)),
            progress: generation.progress(),
            is_draft: generation.is_draft,
        }))
    }
}

impl Source for Generated {
    fn paths(&self) -> Vec<AssetPath> {
        self.0.index.keys().cloned().collect()
    }

    fn read(&self, path: &AssetPath) -> Result<Vec<u8>> {
        let &(number, place) = self
            .0
            .index
            .get(path)
            .ok_or_else(|| Error::not_found(path))?;
        let (recipe, memo) = &self.0.recipes[number];
        // Other readers of the recipe's files wait here while it runs.
        let mut memo = memo.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(outcome) = &memo.outcome {
            return outcome
                .as_ref()
                .map(|files| files[place].clone())
                .map_err(Error::clone);
        }
        memo.key = memo.key.or_else(|| self.key(recipe));
        let entries = self.entries(recipe, memo.key);
        if let Some(content) = entries
            .as_ref()
            .and_then(|(cache, entries)| cache.load(&entries[place]))
        {
            return Ok(content);
        }

        let mut files = self
            .run(recipe)
            .inspect_err(|error| memo.outcome = Some(Err(error.clone())))?;
        // A source that has been saved again meanwhile must not be cached under its old key.
        if let Some((cache, entries)) = entries.filter(|_| self.key(recipe) == memo.key)
            && entries
                .iter()
                .zip(&files)
                .all(|(entry, file)| cache.store(entry, file).is_ok())
        {
            if memo.key.is_some() {
                cache.trim();
            }
            return Ok(files.swap_remove(place));
        }
        let content = files[place].clone();
        memo.outcome = Some(Ok(files));
        Ok(content)
    }

    fn reader(&self, path: &AssetPath) -> Result<FileReader> {
        let cached = self.0.cache.as_ref().and_then(|cache| cache.reader(path));
        cached.map_or_else(|| self.read(path).map(FileReader::from), Ok)
    }
}

impl Generated {
    fn job<'a>(&'a self, recipe: &'a Recipe) -> Job<'a> {
        Job {
            generated: self,
            file: recipe.paths[0].as_str(),
            install: OnceLock::new(),
        }
    }

    /// A key that cannot be had only keeps the files out of the cache, as making them tells why.
    fn key(&self, recipe: &Recipe) -> Option<u64> {
        let key = recipe.key.as_ref().filter(|_| self.0.cache.is_some())?;
        key(&self.job(recipe)).ok()
    }

    /// The cache and the names in it of a recipe's files, if they are cached.
    fn entries(&self, recipe: &Recipe, key: Option<u64>) -> Option<(&Cache, Vec<AssetPath>)> {
        let name = |path: &AssetPath| match key {
            Some(key) => AssetPath::new(&format!(
                "{:016x}",
                xxh3_64_with_seed(path.key().as_bytes(), key)
            ))
            .ok(),
            None => self.0.base.is_none().then(|| path.clone()),
        };
        Some((
            self.0.cache.as_ref()?,
            recipe.paths.iter().map(name).collect::<Option<_>>()?,
        ))
    }

    fn run(&self, recipe: &Recipe) -> Outcome {
        let progress = &self.0.progress;
        let job = self.job(recipe);
        progress.begin(job.file);
        let outcome = in_own_pool(&|| (recipe.make)(&job));
        progress.end(job.file);
        let files = outcome.map_err(|cause| match self.0.base {
            // A modder knows the file that the cause names, and not the one that is made from it.
            Some(_) => cause,
            None => Error::invalid(format_args!("could not be generated: {cause}")),
        })?;
        if files.len() != recipe.paths.len() {
            return Err(Error::invalid(format_args!(
                "{} files were made for {} names",
                files.len(),
                recipe.paths.len()
            )));
        }
        Ok(files)
    }
}

/// Runs `work` on threads that do nothing else, while the caller only waits.
///
/// Readers block while a file is being made. On a shared rayon pool they could occupy every worker
/// that the recipe needs, or the recipe's own thread could steal a task that reads the same file.
fn in_own_pool(work: &(dyn Fn() -> Outcome + Sync)) -> Outcome {
    let threads = thread::available_parallelism()
        .map_or(1, NonZero::get)
        .min(MOST_THREADS);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(Error::invalid)?;
    // A rayon worker that called `install` itself would steal tasks while it waited.
    thread::scope(|scope| {
        let waiter = thread::Builder::new().spawn_scoped(scope, || pool.install(work));
        let joined = waiter.map_err(Error::invalid)?.join();
        joined.unwrap_or_else(|_| Err(Error::invalid("its generator panicked")))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use rayon::prelude::*;

    use super::*;

    /// `slow` counts its runs; `derived` reads `slow` from many parallel tasks.
    fn counted(generation: &Generation) -> (Install, Arc<AtomicUsize>) {
        let runs = Arc::new(AtomicUsize::new(0));
        let (mut registry, counter) = (Registry::default(), runs.clone());
        registry.file("slow", move |_| {
            counter.fetch_add(1, SeqCst);
            thread::sleep(std::time::Duration::from_millis(10));
            Ok((0..100).into_par_iter().collect())
        });
        registry.file("derived", |job| {
            (0..64)
                .into_par_iter()
                .map(|i| Ok(job.install().read("slow")?[i]))
                .collect()
        });
        (registry.into_install(generation, "1"), runs)
    }

    #[test]
    fn a_file_is_made_on_demand_and_once_however_many_tasks_read_it() {
        let (install, runs) = counted(&Generation::default());
        assert_eq!(runs.load(SeqCst), 0);
        (0..200).into_par_iter().for_each(|i| {
            assert_eq!(install.read(["derived", "slow"][i % 2]).unwrap()[63], 63);
        });
        assert_eq!(runs.load(SeqCst), 1);
    }

    #[test]
    fn a_second_start_reads_the_cache_that_several_filled_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let generation = Generation::cached_in(folder.path().join("not yet there"));
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| assert_eq!(counted(&generation).0.read("slow").unwrap().len(), 100));
            }
        });
        let (install, runs) = counted(&generation);
        assert_eq!(install.read("slow").unwrap(), (0..100).collect::<Vec<u8>>());
        assert_eq!(runs.load(SeqCst), 0);
    }

    #[test]
    fn a_file_that_leaves_the_cache_during_a_run_is_made_again() {
        let folder = tempfile::tempdir().unwrap();
        let (install, runs) = counted(&Generation::cached_in(folder.path()));
        let first = install.read("slow").unwrap();
        assert_eq!(
            (install.read("slow").unwrap(), runs.load(SeqCst)),
            (first.clone(), 1)
        );
        std::fs::remove_dir_all(folder.path()).unwrap();
        assert_eq!(
            (install.read("slow").unwrap(), runs.load(SeqCst)),
            (first, 2)
        );
    }

    #[test]
    fn an_unwritable_cache_changes_nothing() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (install, _) = counted(&Generation::cached_in(file.path()));
        assert_eq!(install.read("derived").unwrap().len(), 64);
    }

    #[test]
    fn progress_shows_the_running_file_and_then_nothing() {
        let generation = Generation::default();
        let (mut registry, progress) = (Registry::default(), generation.progress());
        registry.file("a", move |job| {
            job.report(0.5);
            job.report(0.25);
            let seen = progress.current().unwrap();
            Ok(format!("{} {}", seen.file, seen.done).into_bytes())
        });
        assert_eq!(
            registry.into_install(&generation, "1").read("a").unwrap(),
            b"a 0.5"
        );
        assert_eq!(generation.progress().current(), None);
    }

    #[test]
    fn a_failed_recipe_is_an_error_that_names_the_file() {
        let mut registry = Registry::default();
        registry.file("Sound/a.wav", |job| job.install().read("absent"));
        let error = registry
            .into_install(&Generation::default(), "1")
            .read("sound/A.wav")
            .unwrap_err();
        assert_eq!(error.file(), Some("Sound/a.wav"));
        assert!(error.message().contains("absent"), "{error}");
    }
}
