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

/// The most threads in the pool of one recipe. Several recipes may run at once.
const MOST_THREADS: usize = 16;

/// The context of a running recipe, through which it reads other files and reports progress.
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
    recipes: Vec<(Recipe, Mutex<RecipeState>)>,
    /// The install under the files of a mod.
    base: Option<Install>,
    cache: Option<Cache>,
    progress: Progress,
    is_draft: bool,
}

/// What is remembered about a recipe between reads.
#[derive(Default)]
struct RecipeState {
    key: Option<u64>,
    /// Its files if they could not be cached, or its error.
    outcome: Option<Outcome>,
}

#[derive(Clone)]
struct Generated(Arc<Shared>);

impl Registry {
    /// An install that generates these files as they are read. They are cached by name, so
    /// `version` must change whenever a recipe does.
    pub fn into_install(self, generation: &Generation, version: &str) -> Install {
        let both = [env!("CONTENT_VERSION"), version].concat();
        let version = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(both.as_bytes()));
        Install::from_source(self.into_source(None, generation, "demo-", &version))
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
        version: &str,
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
        let (recipe, state) = &self.0.recipes[number];
        // Other readers of the recipe's files wait here while it runs.
        let mut state = state.lock().unwrap_or_else(PoisonError::into_inner);
        match &state.outcome {
            Some(Ok(files)) => return Ok(files[place].clone()),
            Some(Err(error)) => return Err(error.clone()),
            None => {}
        }
        if state.key.is_none() {
            state.key = self.key(recipe);
        }
        if let Some(content) = self.load(path, state.key) {
            return Ok(content);
        }
        let mut files = self
            .run(recipe)
            .inspect_err(|error| state.outcome = Some(Err(error.clone())))?;
        // A source that has been saved again meanwhile must not be cached under its old key.
        if self.key(recipe) == state.key && self.store(recipe, state.key, &files).is_some() {
            return Ok(files.swap_remove(place));
        }
        let content = files[place].clone();
        state.outcome = Some(Ok(files));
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

    /// The cache key of a mod's recipe. If computing it fails, the files are just not cached, and
    /// making them then reports the same error.
    fn key(&self, recipe: &Recipe) -> Option<u64> {
        let key = recipe.key.as_ref().filter(|_| self.0.cache.is_some())?;
        key(&self.job(recipe)).ok()
    }

    /// The name under which the file at `path` is cached, unless it is not. The built-in game's files
    /// keep their paths, and those of a mod are cached only if their recipe has a `key`.
    fn cache_entry(&self, path: &AssetPath, key: Option<u64>) -> Option<AssetPath> {
        match key {
            Some(key) => {
                let hash = xxh3_64_with_seed(path.key().as_bytes(), key);
                AssetPath::new(&format!("{hash:016x}")).ok()
            }
            None => self.0.base.is_none().then(|| path.clone()),
        }
    }

    fn load(&self, path: &AssetPath, key: Option<u64>) -> Option<Vec<u8>> {
        self.0.cache.as_ref()?.load(&self.cache_entry(path, key)?)
    }

    /// Puts the `files` of `recipe` into the cache. `None` if any of them is not stored.
    fn store(&self, recipe: &Recipe, key: Option<u64>, files: &[Vec<u8>]) -> Option<()> {
        let cache = self.0.cache.as_ref()?;
        for (path, content) in recipe.paths.iter().zip(files) {
            cache.store(&self.cache_entry(path, key)?, content).ok()?;
        }
        if key.is_some() {
            cache.trim();
        }
        Some(())
    }

    fn run(&self, recipe: &Recipe) -> Outcome {
        let progress = &self.0.progress;
        let job = self.job(recipe);
        progress.begin(job.file);
        let outcome = in_own_pool(&|| (recipe.make)(&job));
        progress.end(job.file);
        let files = outcome.map_err(|cause| match self.0.base {
            // The cause names the modder's own file, which means more to them than the generated
            // one.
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
        let mut registry = Registry::default();
        let counter = runs.clone();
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
        let mut registry = Registry::default();
        let progress = generation.progress();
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
