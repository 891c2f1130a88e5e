fn main() {
    drop(pleach::work::OnThread::new(|_| true));
}
